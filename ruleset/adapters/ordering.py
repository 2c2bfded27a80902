"""Keeps PettingZoo's checks on the order of calls, but makes reading an attribute fast."""

from typing import Any

from pettingzoo.utils.wrappers import OrderEnforcingWrapper


class _Forwarded:
    """Reads an attribute of the wrapped environment, faster than `__getattr__` would."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, wrapper: "InOrder | None", owner: type | None = None) -> Any:
        if wrapper is None:
            return self
        if not wrapper._has_reset:  # noqa: SLF001 (PettingZoo's own flag)
            raise AttributeError(self.name)  # Python then asks `__getattr__`, which words the error
        return getattr(wrapper.env, self.name)


class InOrder(OrderEnforcingWrapper):  # type: ignore[misc]
    agents = _Forwarded()
    agent_selection = _Forwarded()
    rewards = _Forwarded()
    terminations = _Forwarded()
    truncations = _Forwarded()
    infos = _Forwarded()

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def step(self, action: Any) -> None:
        if self._has_reset and self.env.agents:
            self._has_updated = True
            self.env.step(action)
        else:
            super().step(action)

    def __str__(self) -> str:
        # PettingZoo would put a subclass's name around the game's.
        return str(self.env)
