"""Gymnasium environments for scheduling and scaling.

    env = lotka.gym.ScalingEnv("web.yaml", late_price=0.01)
    model = PPO("MlpPolicy", env).learn(100_000)
    agent = env.policy(lambda seen: model.predict(seen, deterministic=True)[0])
    lotka.run("web.yaml", set={"policies.scaler": agent})

Importing this module registers "lotka/Scheduling-v0" and "lotka/Scaling-v0".
"""

from __future__ import annotations

import abc
import inspect
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lotka import _core
from lotka._core import Decision
from lotka.errors import InputError, StaleError, warn
from lotka.policy import PolicyMaker
from lotka.scenario import Scenario, typed
from lotka.stepping import Totals, load_case, replication_from

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "lotka.gym needs Gymnasium; install gymnasium with pip or from conda-forge, or step a "
        "lotka.Run, which does without it",
        name=error.name,
    ) from error

Observation = NDArray[np.float32]
#: Makes an observation of a decision: an array, or a dict of numbers by name.
Observe = Callable[[Decision], ArrayLike | Mapping[str, float]]
#: Makes a reward of what a step added to the totals, and of the next decision, if any.
Reward = Callable[[Totals, Decision | None], SupportsFloat]

_Sums = tuple[float, float, float, int, int]
_NOTHING: _Sums = (0.0, 0.0, 0.0, 0, 0)
#: No study has so many replications, so those from here on are never evaluated on.
FIRST_TRAINING_REPLICATION = 1_000_000
# For each scenario, known by its seed and its first workload: a byte for each replication below
# that one, which is set once any environment of this process has been reset to it.
_HAVE_RUN: dict[tuple[int, int], bytearray] = {}


class Env(gymnasium.Env[Observation, SupportsIndex], gymnasium.utils.EzPickle, abc.ABC):
    """What the environments have in common. An episode is a run, and a step is a decision.

    `reset(seed=s)` starts replication s. Without a seed, it draws one that no study has. The
    end of `duration_s` is `truncated`, and any other end `terminated`. The last step repeats
    the observation before it, and its `info` has the run's `metrics`.

    `info["fallback"]` tells whether the action was masked, and so was replaced.
    """

    #: The name of each entry of an observation.
    observation_names: list[str]
    _hook: str

    def __init__(
        self,
        case: _core.Case,
        actions: int,
        names: list[str],
        observe: Observe | None,
        observation_space: gymnasium.spaces.Box | None,
        reward: Reward | None,
    ) -> None:
        self._case = case
        self._actions = actions
        self._own_observe = observe
        self._own_reward = reward
        self._run: _core.SteppedRun | None = None
        self._decision: Decision | None = None
        self._sums = _NOTHING
        self._workload = case.fingerprint(0)
        self._has_run = _HAVE_RUN.setdefault((case.seed, self._workload), bytearray())
        self.action_space = gymnasium.spaces.Discrete(actions)
        self.observation_names = names
        self.observation_space = gymnasium.spaces.Box(0, 1, (len(names),), np.float32)
        if observe is not None:
            self._describe(observe, observation_space)
        elif observation_space is not None:
            raise InputError("observation_space describes what observe returns; give both")

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode. `info["replication"]` says which."""
        replication = None if seed is None else replication_from(seed)
        super().reset(seed=replication)
        if replication is None:
            replication = FIRST_TRAINING_REPLICATION + int(self.np_random.random() * 2**52)
        elif replication < FIRST_TRAINING_REPLICATION:
            self._has_run.extend(bytes(max(0, replication + 1 - len(self._has_run))))
            self._has_run[replication] = True
        self.close()
        self._run, decision = self._start(replication)
        self._decision, self._sums = decision, _NOTHING
        self._observation = self._observe(decision)
        return self._observation, {"replication": replication}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take a decision, and go on to the next."""
        run, decision = self._run, self._decision
        if run is None or decision is None:
            raise StaleError("no episode is under way; call reset first")
        answer, is_fallback = self._answer(decision, self._checked(action))
        self._decision = None  # An error in the step ends the episode.
        decision = run.step(answer)
        before, after = self._sums, run.accrued()
        self._sums = after
        if self._own_reward is None:
            reward = self._reward(before, after)
        else:
            reward = float(self._own_reward(Totals(*map(operator.sub, after, before)), decision))
        if decision is not None:
            self._observation = observation = self._observe(decision)
            self._decision = decision
            return observation, reward, False, False, {"fallback": is_fallback}
        is_cut = self._case.has_duration
        info = {"fallback": is_fallback, "metrics": run.metrics()}
        return self._observation.copy(), reward, not is_cut, is_cut, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Tell which actions are carried out as they are. After the end, all count as such."""
        if self._decision is None:
            return np.ones(self._actions, np.bool_)
        return np.array(self._masks(self._decision), np.bool_)

    def close(self) -> None:
        """Drop the episode, wherever it is."""
        if self._run is not None:
            self._run.close()
        self._run = self._decision = None

    def policy(self, agent: Callable[..., SupportsIndex], *, masks: bool = False) -> PolicyMaker:
        """Make a policy for `lotka.run` of a function from an observation to an action.

        It observes, falls back and keeps its interval and limits as this environment does.
        With `masks`, the function is also given the action masks. A run warns if an
        environment like this one has run its workload, as the agent may have learned from it.
        """
        env = self
        is_fixed = self._case.fingerprint(1) == self._workload

        class Agent:
            def __init__(self, **_settings: object) -> None:
                self._has_fallen_back = False
                if env._has_seen_this_run(is_fixed):
                    _core.warn(_core.seen_workload_warning)

            def decide(self, *_arguments: object) -> object:
                decision = _core.current_decision()
                seen = env._observe(decision)
                action = (
                    agent(seen, np.array(env._masks(decision), np.bool_)) if masks else agent(seen)
                )
                answer, is_fallback = env._answer(decision, env._checked(action))
                if is_fallback and env._fallback_warning and not self._has_fallen_back:
                    self._has_fallen_back = True
                    _core.warn(env._fallback_warning)
                return answer

        setattr(Agent, self._hook, Agent.decide)
        # A policy's parameters are its settings, so these become the defaults of a study.
        settings = typed(self._case.settings)
        signature = inspect.Signature(
            [
                inspect.Parameter(
                    key, inspect.Parameter.KEYWORD_ONLY, default=value, annotation=float
                )
                for key, value in settings.items()
            ]
        )
        setattr(Agent, "__signature__", signature)  # noqa: B010 - a class has no such attribute
        return Agent

    #: Completes a sentence about a policy that has taken a masked action, if that deserves one.
    _fallback_warning = ""

    @abc.abstractmethod
    def _default_observation(self, decision: Decision) -> Observation: ...

    @abc.abstractmethod
    def _masks(self, decision: Decision) -> list[bool]: ...

    @abc.abstractmethod
    def _answer(self, decision: Decision, action: int) -> tuple[object, bool]:
        """Find what the hook would return for the action, and whether that is a fallback."""

    @abc.abstractmethod
    def _reward(self, before: _Sums, after: _Sums) -> float: ...

    def _has_seen_this_run(self, is_fixed: bool) -> bool:
        """Tell whether the run that a policy is being made for has a workload of the training.

        A workload that `is_fixed`, as a file of jobs is, is the same in every replication.
        """
        if is_fixed:
            return _core.current_workload() == self._workload
        seed, replication = _core.current_draws()
        return seed == self._case.seed and any(self._has_run[replication : replication + 1])

    def _checked(self, action: SupportsIndex) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self._actions:
            raise InputError(
                f"the action is {action!r}; give a whole number from 0 to {self._actions - 1}"
            )
        return number

    def _start(self, replication: int) -> tuple[_core.SteppedRun, Decision]:
        run = _core.SteppedRun(self._case, replication, 0, False)
        decision = run.decision()
        if decision is None:
            raise InputError(
                f"replication {replication} ended at {run.now():g} s, before {self._hook} was "
                "first asked; give the scenario more work, or a scaler a shorter interval_s"
            )
        return run, decision

    def _observe(self, decision: Decision) -> Observation:
        if self._own_observe is None:
            return self._default_observation(decision)
        seen = self._own_observe(decision)
        values = (
            [seen[name] for name in self.observation_names] if isinstance(seen, Mapping) else seen
        )
        observation: Observation = np.array(values, self.observation_space.dtype)
        if observation.shape != self.observation_space.shape:
            raise InputError(
                f"observe returned the shape {observation.shape} at t = {decision.time_s:g} s, and "
                f"the space has {self.observation_space.shape}; pad it to one shape"
            )
        return observation

    def _describe(self, observe: Observe, space: gymnasium.spaces.Box | None) -> None:
        """Take the names and the shape of the user's observations from a first one."""
        run, decision = self._start(FIRST_TRAINING_REPLICATION)
        seen = observe(decision)
        run.close()
        shape = (len(seen),) if isinstance(seen, Mapping) else np.shape(seen)
        names = seen if isinstance(seen, Mapping) else range(math.prod(shape))
        self.observation_names = [str(name) for name in names]
        widest = float(np.finfo(np.float32).max)
        self.observation_space = space or gymnasium.spaces.Box(-widest, widest, shape, np.float32)


class SchedulingEnv(Env):
    """Send each cloudlet to a VM as it arrives.

    The action is a VM's slot. The starting VMs have the first slots, in order, and VMs from
    the pools take the others. A masked action, whose slot has no VM that can take the
    cloudlet, falls back to the next slot that has one, going round.

    The reward is minus the time that cloudlets spent in the system since the last step. So
    the return is minus the sum of the responses, and of the time so far of whatever did not
    complete.

    Args:
        scenario: A path or a dict, as for `lotka.run`. Its sweep is left aside.
        service: The service that the agent runs, if there are services. The others keep their
            policies, and the reward is still that of the whole system.
        observe: Replaces the observation. It is given the `lotka.Decision`.
        observation_space: The bounds of what `observe` returns; by default those of float32.
        reward: Replaces the reward. It is given the step's `lotka.Totals` and the next decision.
        variant: The name of a variant; by default the first.
        set: Dotted paths and their new values.
        policies: The classes of any other roles that are in Python.
    """

    _hook = "schedule"
    _fallback_warning = "took masked actions, each of which fell back to the next VM that was able"

    def __init__(
        self,
        scenario: Scenario,
        *,
        service: str | None = None,
        observe: Observe | None = None,
        observation_space: gymnasium.spaces.Box | None = None,
        reward: Reward | None = None,
        variant: str | None = None,
        set: Mapping[str, Any] | None = None,
        policies: Mapping[str, PolicyMaker] | None = None,
    ) -> None:
        gymnasium.utils.EzPickle.__init__(self, **_arguments_among(locals()))
        case = load_case(scenario, "scheduler", service, variant, set, None, policies)
        _require_service(case, service)
        if case.most_vms == 0:
            raise InputError("no VM takes cloudlets; add a group without a load")
        self._slots = _core.VmSlots(case.most_vms)
        names = self._slots.names()
        self._entries = len(names)
        super().__init__(case, case.most_vms, names, observe, observation_space, reward)

    def _default_observation(self, decision: Decision) -> Observation:
        observation = np.empty(self._entries, np.float32)
        self._slots.observe(decision, observation)
        return observation

    def _masks(self, decision: Decision) -> list[bool]:
        return self._slots.masks(decision)

    def _answer(self, decision: Decision, action: int) -> tuple[object, bool]:
        vm, slot = self._slots.choose(decision, action)
        return vm, slot != action

    def _reward(self, before: _Sums, after: _Sums) -> float:
        return before[0] - after[0]


class ScalingEnv(Env):
    """Change the number of VMs at each interval.

    The action is a position in `changes`. A masked one, which would pass the scaler's limits
    or empty the pools, falls back to the nearest size that is allowed.

    The reward is minus the cost since the last step, and minus `late_price` for each cloudlet
    that became late. In a scenario without prices, the cost is the VM time in seconds.

    Args:
        scenario: A path or a dict, as for `lotka.run`. Its sweep is left aside.
        late_price: By default, what a VM of the first group costs for an hour.
        changes: The VMs that each action adds or removes.
        interval_s: The time between two steps. By default it is that of the scenario's
            scaler, whose limits hold too.

    The other arguments are those of `SchedulingEnv`.
    """

    _hook = "scale"

    def __init__(
        self,
        scenario: Scenario,
        late_price: float | None = None,
        *,
        service: str | None = None,
        changes: Sequence[int] = (-4, -2, -1, 0, 1, 2, 4),
        interval_s: float | None = None,
        observe: Observe | None = None,
        observation_space: gymnasium.spaces.Box | None = None,
        reward: Reward | None = None,
        variant: str | None = None,
        set: Mapping[str, Any] | None = None,
        policies: Mapping[str, PolicyMaker] | None = None,
    ) -> None:
        gymnasium.utils.EzPickle.__init__(self, **_arguments_among(locals()))
        #: The VMs that each action adds or removes.
        self.changes = tuple(operator.index(change) for change in changes)
        if not self.changes:
            raise InputError("changes is empty; give some, such as (-1, 0, 1)")
        if late_price is not None and not 0 <= late_price < math.inf:
            raise InputError(f"late_price is {late_price}; give a finite price of 0 or more")
        settings = {} if interval_s is None else {"interval_s": interval_s}
        case = load_case(scenario, "scaler", service, variant, set, settings, policies)
        _require_service(case, service)
        price_per_s = case.vm_price_per_s
        self._cost_field = Totals._fields.index("vm_seconds" if price_per_s is None else "cost")
        hourly = 3600 * (1 if price_per_s is None else price_per_s)
        #: What each late cloudlet takes from the reward.
        self.late_price = hourly if late_price is None else float(late_price)
        if reward is None and not case.has_deadlines:
            warn("nothing can be late, so one VM earns the most; give the workload a deadline_s")
        self._most_vms = case.most_vms
        self._interval_s: float = typed(case.settings)["interval_s"]
        names = [
            "vms",
            "booting",
            "utilization",
            "occupancy",
            "backlog",
            "cloudlets",
            "response",
            "demand",
            "load",
        ]
        super().__init__(case, len(self.changes), names, observe, observation_space, reward)

    def _default_observation(self, decision: Decision) -> Observation:
        cloud = decision.cloud
        vms, demand = cloud.vms, cloud.demand
        entries = (
            vms / self._most_vms,
            cloud.booting / vms,
            cloud.utilization,
            cloud.occupancy,
            _squashed(cloud.backlog, 1),
            _squashed(cloud.cloudlets, vms),
            _squashed(cloud.response, self._interval_s),
            _squashed(demand, self._most_vms),
            _squashed(demand, vms),
        )
        return np.array(entries, np.float32)

    def _masks(self, decision: Decision) -> list[bool]:
        cloud = decision.cloud
        least, most = cloud.fewest_vms - cloud.vms, cloud.most_vms - cloud.vms
        misses = [max(least - change, change - most, 0) for change in self.changes]
        # A fleet that is far outside its limits leaves no action as it is; the nearest stays.
        return [miss == min(misses) for miss in misses]

    def _answer(self, decision: Decision, action: int) -> tuple[object, bool]:
        cloud, change = decision.cloud, self.changes[action]
        wanted = cloud.vms + change
        allowed = min(max(wanted, cloud.fewest_vms), cloud.most_vms)
        return (allowed, f"the agent asked for {change:+d}"), allowed != wanted

    def _reward(self, before: _Sums, after: _Sums) -> float:
        cost = after[self._cost_field] - before[self._cost_field]
        if math.isnan(cost):
            raise InputError(
                "the cost is empty, as a price is stated for some VMs or datacenters and not for "
                "others; state it for all, even if it is 0"
            )
        return -cost - self.late_price * (after[3] - before[3])


def _require_service(case: _core.Case, service: str | None) -> None:
    """Refuse an agent for several services, whose steps would be mixed up in one episode."""
    if service is None and len(case.services) > 1:
        names = ", ".join(map(repr, case.services))
        raise InputError(f"an environment runs one service; give service as one of {names}")


def _squashed(amount: float, scale: float) -> float:
    """Take any amount into [0, 1], keeping their order. `scale` becomes one half."""
    return max(amount, 0) / (max(amount, 0) + scale)


def _arguments_among(local_names: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in local_names.items() if name not in ("self", "__class__")}


gymnasium.register("lotka/Scheduling-v0", "lotka.gym:SchedulingEnv")
gymnasium.register("lotka/Scaling-v0", "lotka.gym:ScalingEnv")
