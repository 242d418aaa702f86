"""The episode's scenes, their prompts and timers, and what only one of them allows."""

from dataclasses import dataclass, replace

from ..play import Action, Moment, found, require, within
from .ads import PARTS
from .checks import PigAction, ended, nemesis_wins, started
from .sheets import still_pig
from .state import Check, Episode, Scene, Stat, State, Timer
from .tables import CHARACTERS, COMPLICATIONS, DEEDS, LOCATIONS, OPENING, d44

TITLES = {
    Scene.CASTING: "Meet the pigs",
    Scene.OPENING: "Scene 1: the opening",
    Scene.PROBLEM: "Scene 2: a problem",
    Scene.AD_BREAK: "Ad break",
    Scene.NEMESIS: "Scene 3: the nemesis",
    Scene.CLIFFHANGER: "Cliffhanger!",
    Scene.SECOND_AD_BREAK: "Second ad break",
    Scene.FINALE: "Scene 4: the finale",
    Scene.CREDITS: "The credits",
}
_MINUTES = {Scene.PROBLEM: 10, Scene.NEMESIS: 8}


class _Directing(Action[State]):
    at_table = True


@dataclass(frozen=True)
class NextScene(_Directing):
    """Nothing else moves the episode on, not even a timer. After the credits it starts the next one."""

    follows_throws = True

    def apply(self, state: State, now: Moment) -> State:
        require(state.pigs, "Make a pig first.")
        require(state.episode.scene is not Scene.FINALE, "The finale ends with a success, or three failures.")
        episode = (state := ended(state, now)).episode
        if episode.scene is Scene.CREDITS:
            episode = Episode(episode.number + 1, is_part_two=episode.hero is None)
        scene = list(Scene)[list(Scene).index(episode.scene) + 1]
        now.say(TITLES[scene], "scene")
        episode = _staged(replace(episode, scene=scene, prompts=(), timer=None, pitched=()), state, now)
        state = State(state.pigs, episode)
        return DrawChampion().apply(state, now) if scene is Scene.FINALE else state


def _staged(episode: Episode, state: State, now: Moment) -> Episode:
    scene, cast = episode.scene, tuple(pig.id for pig in state.pigs)
    if scene is Scene.AD_BREAK:
        return replace(episode, cast=cast, ads=((),) * len(cast))
    if scene is Scene.SECOND_AD_BREAK:
        whole = [index for index, ad in enumerate(episode.ads) if len(ad) == len(PARTS)]
        return replace(episode, cast=cast, resold=now.pick(whole) if whole else None, price=now.roll(100))
    if scene is Scene.OPENING:
        prompts = tuple((heading, now.pick(rows)) for heading, rows in OPENING.items())
    elif scene is Scene.PROBLEM:
        prompts = ("Who", d44(CHARACTERS, now)), ("What they do", d44(DEEDS, now))
    elif scene is Scene.NEMESIS:
        prompts = ("Where", d44(LOCATIONS, now)), ("Complication", d44(COMPLICATIONS, now))
    else:
        return replace(episode, prize="")
    return replace(episode, prompts=prompts, timer=Timer(60 * (_MINUTES.get(scene) or now.roll(4)), now.time))


@dataclass(frozen=True)
class RollVictims(_Directing):
    """The problem's third roll, where its deed needs someone to be done to."""

    def apply(self, state: State, now: Moment) -> State:
        episode = state.episode
        require(episode.scene is Scene.PROBLEM and len(episode.prompts) == 2, "No third roll is due.")
        return state.with_episode(prompts=(*episode.prompts, ("To whom", d44(CHARACTERS, now))))


@dataclass(frozen=True)
class SetTimer(_Directing):
    """Pause the timer or run it, and add seconds to it."""

    running: bool
    extra: int = 0

    def apply(self, state: State, now: Moment) -> State:
        left = found(state.episode.timer, "There is no timer.").left(now.time) + within(
            self.extra, 0, 3600, "Seconds"
        )
        return state.with_episode(timer=Timer(left, now.time if self.running else None))


@dataclass(frozen=True)
class Shine(PigAction):
    """Seize a moment against the nemesis: a forward failure, with no throw."""

    def apply(self, state: State, now: Moment) -> State:
        require(state.episode.scene is Scene.NEMESIS, "A pig shines in the third scene.")
        state = ended(state, now)
        now.say(
            f"{still_pig(state, self.pig).name} shines: a Forward Failure. Pass the scene along.", "partial"
        )
        return state.with_episode(shone=tuple(dict.fromkeys((*state.episode.shone, self.pig))))


@dataclass(frozen=True)
class UseProduct(PigAction):
    """The ad winner's automatic success. It stands in for their open check, if they have one."""

    def apply(self, state: State, now: Moment) -> State:
        episode, check = state.episode, state.open_check
        require(
            episode.prize and episode.ad_winner == self.pig,
            "Only the ad break's winner has a product, and only once.",
        )
        require(episode.scene is Scene.NEMESIS, "The product works in the third scene only.")
        now.say(f"{still_pig(state, self.pig).name} uses {episode.prize}: an automatic Success!", "success")
        return replace(state, check=None if check and check.pig == self.pig else state.check).with_episode(
            prize=""
        )


@dataclass(frozen=True)
class DrawChampion(_Directing):
    """A random pig tries to stop the nemesis with a random stat."""

    follows_throws = True

    def apply(self, state: State, now: Moment) -> State:
        require(
            state.episode.scene is Scene.FINALE and not state.open_check, "No champion is needed just now."
        )
        if not (standing := [pig for pig in state.pigs if pig.points]):
            return nemesis_wins(state, now)
        pig, stat = now.pick(standing), now.pick(list(Stat))
        now.say(f"{pig.name} must stop the nemesis, with {stat.capitalize()}.")
        return started(state, Check(pig.id, stat, pig.rating(stat)), now)


ACTIONS = (NextScene, RollVictims, SetTimer, Shine, UseProduct, DrawChampion)
