"""Further pages, split frames, notes, and steps that are undone and redone."""

import random

import pytest

from faim_core import Cancelled, Case, FaimError, Filter, Job
from faim_core.case.records.results import ONLY_OWN, OWN_SIGHTING
from faim_core.case.store import connections
from tests.case.helpers import EVERYTHING, actions, gallery, put, result_with, samples_of


def standing(case):
    return {(verdict.verdict, frozenset(verdict.crops), verdict.note) for verdict in case.verdicts(1)}


def test_pages_and_limits_give_what_a_longer_search_would_and_log_nothing(scene):
    case = scene.case
    case.mark(scene.results[0], "excluded", search=1)  # a later verdict must not reorder the search's pages
    before = case.changes()
    second = case.browse(1, after=scene.results, top=5)
    third = case.browse(1, after=scene.results + second.results, top=5)
    limited = case.browse(1, only=Filter(camera="cam2"))
    assert case.changes() == before
    assert second.results + third.results == case.refine(1, top=30, use_verdicts=False).results[20:]
    assert limited.results == case.refine(1, only=Filter(camera="cam2"), use_verdicts=False).results


def test_a_page_is_logged_once_a_verdict_rests_on_it_and_is_replayed_with_its_search(faim, scene):
    case = scene.case
    page = case.browse(1, after=scene.results, top=5)
    for result in page.results[:2]:
        case.mark(result, "unsure", search=page)
    assert actions(case)[-3:] == ["page", "verdict", "verdict"] and len(case.searches()) == 2
    kept = case.log()[-3]
    assert kept.event.results == page.results
    assert [(verdict.search, verdict.page) for verdict in case.verdicts()[1:]] == [(1, kept.id)] * 2
    assert faim("mark", scene.folder, page.results[0].path, "possible", "--search", 1)["page"] == kept.id
    assert case.replay(1).same and case.verify().ok
    for path in samples_of(2):
        put(path, scene.crops / "later" / path.name)
    case.index(scene.crops)
    assert kept.id in {difference.page for difference in case.replay(1).differences}


def test_a_page_whose_verdict_was_refused_is_logged_with_the_next_one(scene):
    page = scene.case.browse(1, after=scene.results, top=5)
    with pytest.raises(FaimError, match="no candidate"):
        scene.case.mark(scene.unmarked[0], "unsure", search=page)
    scene.case.mark(page.results[0], "unsure", search=page)
    assert actions(scene.case)[-2:] == ["page", "verdict"]


def test_erasure_reaches_kept_pages_and_splits_and_a_page_in_memory_cannot_bring_it_back(scene):
    case = scene.case
    kept, in_memory = (case.browse(1, after=scene.results, top=9) for _ in range(2))
    result = next(result for result in kept.results if result.others)
    case.split_off(result.crop, kept)
    case.erase(result.crop, "A bystander")
    assert case.open_search(in_memory).results == ()
    with pytest.raises(FaimError, match="erased since"):
        case.mark(in_memory.results[-1], "unsure", search=in_memory)
    details = [str(entry.as_written()) for entry in case.log() if entry.action != "erasure"]
    assert not [each for each in details if result.crop in each or result.path.name in each] and case.verify().ok


@pytest.mark.parametrize("place", [0, 1])
def test_a_split_frame_leaves_the_verdict_and_only_the_ranked_frame_keeps_the_chains(faim, scene, place):
    case = scene.case
    wrong = scene.marked.sighting[place]
    rest = set(scene.marked.sighting) - {wrong}
    faim("split", scene.folder, gallery(case)[wrong].path, "--search", 1)
    assert standing(case) == {("possible", frozenset(rest), "Same scar")}
    for search in (case.open_search(1), case.refine(1, use_verdicts=False)):
        assert result_with(search, wrong).sighting == (wrong,)
        ranked = result_with(search, scene.marked.crop)
        other = result_with(search, scene.marked.others[0])
        assert (ranked.routes, ranked.strength) == (scene.marked.routes, scene.marked.strength)
        assert other.split_from == ranked.crop and other.path == search.crops[other.crop].path != ranked.path
        assert other.strength is None and not any(route.chains for route in other.routes.values())
    assert case.mark(wrong, "excluded", search=1).crops == (wrong,)
    assert case.replay(1).same and "split off" in faim.run("results", scene.folder, 1).stdout
    another = case.search(scene.query, "Green hat", top=EVERYTHING)
    assert set(result_with(another, wrong).sighting) == set(scene.marked.sighting)


def test_a_split_needs_some_but_not_all_frames_of_one_sighting(scene):
    for frames, cause in [(scene.marked.sighting, "at least one"), ([scene.marked, scene.unmarked[0]], "one sighting")]:
        with pytest.raises(FaimError, match=cause):
            scene.case.split_off(frames, 1)


def test_a_note_outlasts_a_changed_or_withdrawn_verdict_until_it_is_rewritten(faim, scene):
    def mark(verdict, *options):
        return faim("mark", scene.folder, scene.marked.path, verdict, "--search", 1, *options)["note"]

    assert [mark("unsure"), mark("none"), mark("possible")] == ["Same scar"] * 3
    assert mark("excluded", "--reviewer", "Reviewer B") == ""
    assert scene.case.notes(1) == dict.fromkeys(scene.marked.sighting, "Same scar")
    assert [mark("possible", "--note", ""), mark("unsure")] == ["", ""]


def test_an_excluded_crop_never_joins_the_query(scene):
    result = scene.unmarked[0]
    scene.case.mark(result, "excluded", search=1)
    for attempt in (lambda: scene.case.refine(1, add=result), lambda: scene.case.search(result.path, 1)):
        with pytest.raises(FaimError, match="is excluded"):
            attempt()
    assert scene.case.search(result, "Green hat").results


def test_several_are_marked_wholly_or_not_at_all_and_for_one_subject(scene):
    before = scene.case.changes()
    other = scene.case.open_search(2).results[0]
    for second, cause in [((scene.still, 1), "no candidate"), ((other, 2), "one subject")]:
        with pytest.raises(FaimError, match=cause):
            scene.case.mark_several([(scene.unmarked[0], 1), second], "excluded")
    assert scene.case.changes() == before


def test_a_picture_leads_back_to_its_subject(scene):
    assert scene.case.subject_of(scene.query) == 2
    assert scene.case.subject_of(scene.case.still(scene.case.subjects()[0].pictures[0])) == 1
    assert scene.case.subject_of(scene.still) is None  # subject 1 is a box in it


def test_any_steps_are_undone_and_redone_one_at_a_time(faim, scene):
    case = scene.case
    chance = random.Random(4)

    def state():
        search = case.open_search(case.latest_search(1))
        return search.id, standing(case), case.notes(1), [result.sighting for result in search.results]

    states = [state()]
    for kind in chance.sample(["one", "several", "split", "refine"] * 3, 12):
        search = case.open_search(case.latest_search(1))
        verdict = chance.choice(["possible", "unsure", "excluded", None])
        if kind == "one":
            case.mark(chance.choice(search.results), verdict, f"Note {len(states)}", search)
        elif kind == "several":
            case.mark_several([(result, search) for result in chance.sample(search.results, 4)], verdict)
        elif kind == "split":
            case.split_off(chance.choice([result for result in search.results if result.others]), search)
        else:
            case.refine(search, top=chance.randint(8, 12))
        states.append(state())
    for expected in reversed(states[:-1]):
        case.undo(1)
        assert state() == expected
    for expected in states[1:]:
        assert faim("redo", scene.folder)["search"] == expected[0]
        assert state() == expected
    case.undo(1)
    case.mark(scene.marked, "unsure", search=1)
    assert "to redo" in faim.fails("redo", scene.folder) and case.verify().ok


def test_the_querys_own_sighting_and_a_candidates_own_frames_are_not_put_forward_as_finds(faim, scene):
    for path in samples_of(2)[:2]:  # one sighting of someone who is seen nowhere else
        put(path, scene.crops / path.relative_to(path.parents[2]))
    scene.case.index(scene.crops)
    search = scene.case.search(samples_of(2)[0], top=EVERYTHING)
    printed = faim.run("results", scene.folder).stdout
    assert search.results[0].standing == OWN_SIGHTING and ONLY_OWN in printed and OWN_SIGHTING.lower() in printed
    through_own = 0
    for result in scene.results:
        for route in result.routes:
            own = [sum(bool(result.link_caption(key)) for key in chain.crops) for chain in result.chains_to_show(route)]
            assert own == sorted(own)
            through_own += any(own)
    assert through_own


def test_a_page_waits_for_an_erasure_which_its_reading_would_keep_from_finishing(scene, monkeypatch):
    rewrite = connections.rewrite
    stages = []

    def give_up(progress):
        stages.append(progress.stage)
        job.cancel()

    def browse_then_rewrite(*arguments):
        with pytest.raises(Cancelled):
            Case.open(scene.folder).browse(1, job=job)
        return rewrite(*arguments)

    job = Job(give_up)
    monkeypatch.setattr(connections, "rewrite", browse_then_rewrite)
    assert not scene.case.erase(scene.unmarked[0], "A bystander").unfinished
    assert stages[0] == "Waiting for an erasure" and scene.case.browse(1).results


def test_only_a_subject_without_verdicts_is_removed_and_a_search_for_it_brings_it_back(scene):
    case = scene.case
    with pytest.raises(FaimError, match="has verdicts"):
        case.remove_subject(1)
    case.remove_subject(2)
    assert [subject.id for subject in case.subjects()] == [1] and case.subject_of(scene.query) is None
    assert "Subject 2" not in case.report(scene.root / "all.html").path.read_text("utf-8")
    with pytest.raises(FaimError, match="has been removed"):
        case.report(scene.root / "one.html", 2)
    assert case.search(subject=2).subject == 2 and len(case.subjects()) == 2 and case.verify().ok
