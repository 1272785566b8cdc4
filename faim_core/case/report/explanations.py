"""What every report tells a reader who has never seen FAIM."""

from faim_core.case.wording import STRENGTH_MEANINGS

LIMITS = {
    "Who someone is": "FAIM compares the look of clothes and of the body in small pictures, and is not a face "
    "recogniser. It always lists the nearest sightings, even when the person is absent, and a stranger in similar "
    "clothes can be strong. Across a change of clothes it is often wrong: see the model's measured results below.",
    "How likely a match is": "Rank, strength, similarity and feasibility are not probabilities. A chain through a "
    "look-alike or a shared uniform can be strong and wrong. The sightings are not independent of each other, since "
    "one that is marked possible can lead a search to the next.",
    "That someone was absent": "The cameras may not have seen them, the files may not have been added, or the search "
    "may have ranked them too low to be reviewed. Nor does it show where anyone was between sightings.",
    "That a time is right, or a file genuine": "Times are what the files or a table gave, corrected only by the clocks "
    "that a user set. A hash shows that a file has not changed since it was added to the case, and no more.",
    "That reviewers were not swayed": "They see the candidates in FAIM's order, with its strengths, and can see each "
    "other's verdicts. Their names are as the computer or its user gave them.",
}
STRENGTHS = " ".join(f"{name.capitalize()}: {meaning.lower()}." for name, meaning in STRENGTH_MEANINGS.items())
GLOSSARY = {
    "Subject": "A person sought. The reference pictures show them, and a search's query is one or more of those.",
    "Crop, or frame": "A picture of one person, cut from a camera's image. The gallery is all the crops of a case.",
    "Sighting": "The frames of one person passing one camera, as the software grouped them, less any that a "
    "reviewer split off.",
    "Search": "One ranking of the gallery. Searches are numbered across the whole case. An aided one also used "
    "sightings that reviewers had marked possible, so it is only as sound as those verdicts.",
    "Candidate": "A sighting that a search listed for review. Its rank is its place in that list.",
    "Verdict": "One reviewer's opinion of whether a sighting shows the subject: possible, unsure or excluded. "
    "Its account is the computer's user who entered it.",
    "Strength": f"How close FAIM found a candidate. {STRENGTHS}",
    "Chain": "Steps from a picture of the subject to a candidate. Each step compares either clothes or the body, and "
    "its number is their similarity, from 0 to 1. A direct comparison uses no chain.",
    "Link": "A crop in the middle of a chain, also called an intermediary. It may show someone else. Masked "
    "links with the same number are the same crop, which whoever holds the case can see in FAIM.",
    "Route": "A kind of chain: A, B or C. One chain is shown for each: the strongest of those that pass through "
    "the fewest of the sighting's own frames, since those frames are no independent support.",
    "Feasibility": "How well all the chains of a route hold together, from 0 to 1. It is not a probability.",
    "Hash": "A fingerprint of a file. Any change to the file gives another hash.",
    "Log head": "The hash of the last entry in the case's log of what was done. It covers all earlier entries.",
}
ROUTES = (
    "The routes under a sighting show how the search reached it. Their feasibility compares candidates of one search "
    "only. A candidate in the subject's own clothes matches directly, so it can be strong though its routes add little."
)
HOW_TO_CHECK = "Whoever holds the case can verify it in FAIM with this hash, to see that the log is still as it was."
