from hypothesis import strategies as st

words = st.sampled_from(
    "why what Tell me about your salary ? ’s kind of the design team SQL".split()
)
texts = st.text(st.characters(exclude_categories=[])) | st.lists(words | st.text(max_size=3)).map(
    " ".join
)
