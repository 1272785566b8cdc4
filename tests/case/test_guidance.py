"""A subject's verdicts guide its later searches, and the log holds what each used."""

from tests.case.helpers import EVERYTHING, Page, links, listed

SUBJECT = "Striped jumper"


def chains(search):
    return [chain for result in search.results for route in result.routes.values() for chain in route.chains]


def test_a_possible_sighting_serves_as_a_picture_and_its_chains_say_so(scene):
    search = scene.case.search(subject=SUBJECT, top=EVERYTHING)
    assert search.guidance.references == (scene.marked.crop,)
    starts = {(chain.query, chain.reference) for chain in chains(search)}
    assert starts == {(0, None), (1, scene.marked.crop)}
    plain = scene.case.search(subject=SUBJECT, top=EVERYTHING, use_verdicts=False)
    assert {chain.reference for chain in chains(plain)} == {None}
    assert not scene.case.search(scene.query).guidance.references  # another subject


def test_a_report_shows_the_marked_crop_at_the_start_of_its_chain(scene):
    search = scene.case.search(subject=SUBJECT, top=EVERYTHING)
    others = [result for result in search.results if scene.marked.crop not in result.sighting]
    led = next(each for each in others if any(r.chains and r.chains[0].reference for r in each.routes.values()))
    scene.case.mark(led, "unsure")
    images = Page(scene.case.report(scene.root / "report.html").path).images
    marked = next(image["src"] for image in images if image["alt"] == "Candidate")
    assert {image["src"] for image in images if image["alt"] == "Marked possible"} == {marked}


def test_an_excluded_sighting_is_no_link_comes_last_and_can_still_be_marked_again(scene):
    first = scene.unmarked[0]
    scene.case.mark(first, "excluded")
    search = scene.case.search(subject=SUBJECT, top=EVERYTHING)
    assert set(search.results[-1].sighting) == set(first.sighting) and search.results[-1].strength == "weak"
    assert not {key for result in search.results for key in links(result)} & set(first.sighting)
    assert first.crop not in listed(scene.case.refine(top=3))
    assert scene.case.mark(first.crop, "unsure").crops == first.sighting


def test_a_crop_on_which_reviewers_disagree_guides_nothing(scene):
    scene.case.mark(scene.marked, "excluded", reviewer="Reviewer B")
    guidance = scene.case.search(subject=SUBJECT).guidance
    assert (guidance.references, guidance.ruled_out) == ((), ())


def test_a_replay_uses_the_verdicts_as_they_were(scene):
    search = scene.case.search(subject=SUBJECT)
    scene.case.mark(scene.marked, "excluded", search=1)
    assert scene.case.replay(search).same and scene.case.replay(1).same


def test_erasing_a_marked_crop_takes_the_ranking_that_it_guided(scene):
    search = scene.case.search(subject=SUBJECT)
    plan = scene.case.plan_erasure(scene.marked)
    scene.case.erase(plan, "A bystander")
    assert plan.searches == 1
    assert not scene.case.open_search(search).results and scene.case.open_search(1).results
