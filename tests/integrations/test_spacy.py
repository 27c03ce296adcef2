import spacy


def test_spacy_component_survives_saving_without_its_original_file(small, python):
    path = small.save("mine")
    nlp = spacy.blank("en")
    nlp.add_pipe("interview_qa", config={"model": str(path)})
    questions = ["Where is my parcel?", "", "My card failed"]
    docs = list(nlp.pipe(questions, batch_size=2))
    assert [doc.cats for doc in docs] == small.probabilities(questions).to_dict("records")
    assert [doc._.abstain_reason for doc in docs] == [None, "no_words", None]
    nlp.to_disk("pipeline")
    path.unlink()
    assert python(
        "import spacy; print(spacy.load('pipeline')('Where is my parcel?').cats)"
    ).strip() == str(docs[0].cats)


def test_the_spacy_entry_point_is_light(python):
    code = "import spacy, sys; spacy.blank('en'); print({'numba', 'pandas'} & set(sys.modules))"
    assert python(code) == "set()\n"


def test_a_document_gets_every_category_that_applies(several):
    nlp = spacy.blank("en")
    nlp.add_pipe("interview_qa", config={"model": str(several.save("several"))})
    doc = nlp("Where is my parcel? I forgot my password")
    assert set(doc._.question_categories) == {"account", "delivery"}
