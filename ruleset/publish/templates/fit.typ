// Measures each card, and reports the step to which its text must shrink.

#import "card.typ": base-text, data, fitting-step
#show: base-text
#context metadata(data.sides.map(fitting-step))
