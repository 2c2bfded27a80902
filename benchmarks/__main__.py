import platform

from benchmarks import engines, startup, validation

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
for benchmark in (startup, validation, engines):
    for what, measured, target, met in benchmark.results():
        print(f"{what:42}{measured:36}{target:18}{'met' if met else 'MISSED'}", flush=True)
