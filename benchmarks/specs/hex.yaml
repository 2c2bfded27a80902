extends: hex
params: {size: {range: 2..40}}
