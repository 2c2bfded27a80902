import platform

from benchmarks import engines, startup

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
for benchmark in (startup, engines):
    for what, measured, target, met in benchmark.results():
        print(f"{what:40}{measured:36}{target:16}{'met' if met else 'MISSED'}", flush=True)
