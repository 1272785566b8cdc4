"""FAIM's words and what they mean. A test holds docs/glossary.md to the same."""

GLOSSARY = {
    "Case": (
        "A folder that holds all that FAIM derives for one purpose, and the log of what was done. It never holds your "
        "files"
    ),
    "Source": "A folder that was added to a case, with its way of reading names. Its cameras are its own",
    "File": "A picture, known by its SHA-256 hash. Its path can change, and it can be offline",
    "Original": "A file as it lies in its source. FAIM only reads it",
    "Crop": "One person in one picture: a whole file, or a box in it",
    "Frame": "One of a sighting's crops",
    "Whole frame": "A picture of a whole scene. FAIM searches only pictures that are cut down to one person",
    "Key": "A crop's name, which never changes. For a whole file it is the file's hash",
    "Gallery": "The crops that a search looks through",
    "Index": "To read the files of a source, so that they can be searched",
    "Camera": "The camera that filmed a crop. FAIM reads its name from folders and file names, or you give it",
    "Merge": "To say that two cameras in the case are really one",
    "Time zone": (
        "Where a camera stands, such as Europe/Paris. It is needed only to put cameras in different zones in order"
    ),
    "Corrected time": "What a camera's clock showed, put right by the error that you gave for that clock",
    "Coverage": "When each camera has crops. A search says nothing about other times",
    "Track": "Frames that a tracker saved as one person",
    "Sighting": "Crops of one person passing one camera. A search lists one result for each",
    "Split off": "To take frames that show someone else out of a sighting, for one subject",
    "Subject": "A person sought, with a name, reference pictures, searches and rejected links",
    "Query": "The pictures that a search starts from",
    "Still": "A query picture. The case keeps a copy",
    "Candidate": "A sighting that a search lists, for a person to review",
    "Strength": (
        "How far a candidate stands out from what strangers reach for this query in this gallery: strong, fair or "
        "weak. It is not a probability of identity"
    ),
    "Verdict": "One reviewer's opinion of one sighting for one subject: possible, unsure or excluded, with a note",
    "Timeline": "The possible and unsure sightings, by camera and corrected time",
    "Link, or intermediary": (
        "A crop between the query and a candidate. It may show someone else, and a wrong one can be rejected"
    ),
    "Hop": "One step between two pictures, by their clothes or by the body",
    "Chain": "The hops from the query to a candidate",
    "Route": "A kind of chain. A is clothes then body, B is body then clothes, and C is clothes, body, then clothes",
    "Feasibility": "How good a route's intermediaries are, from 0 to 1. It is not a probability of identity",
    "Model": "The trained network that compares crops",
    "Features": "The numbers that a model makes of a crop: one set for the body, and one for the clothes",
    "Reliability": "How much a crop shows of the person apart from their clothes, from 0 to 1",
    "Offline": "Of a file: not where the case last found it. It is still searched, and shown by its thumbnail",
    "Refresh": "To look through the sources again for new, changed and missing files",
    "Relink": "To say where a source is now, after it has moved",
    "Drop": "To take offline files out of the gallery",
    "Erase": "To remove for good all that the case derived from a picture",
    "Log": "The record of what was done, in which each entry's hash covers the one before",
    "Verify": (
        "To check that the log, the case and the originals are as they were recorded. It changes nothing, so it is "
        "not logged"
    ),
    "Repair": "To make damaged parts of a case again from the originals",
    "Replay": "To run a logged search again, and compare its candidates with those that it gave then",
    "Hash": "A fingerprint of a file. Any change to the file gives another",
    "Head": "The hash of the log's last entry",
}
