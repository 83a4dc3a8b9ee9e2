from tests.support.team import add_member, decide, first_record, set_mode, upload


def shared_review(team, solo_file, name):
    upload(team.olive, solo_file, f"{name}.topsift")
    add_member(team.olive, name, team.ana)
    return name


def screen_to_the_end(client, review):
    form, seen = first_record(client, review), []
    while True:
        seen.append(form["record"])
        answer = decide(client, review, form, "exclude")
        if "Nothing is left for you" in answer.text:
            return seen
        form = answer.hidden("decision")


def test_a_new_review_starts_in_dual_mode_and_says_that_it_needs_a_colleague(team):
    team.ben.post("/new", {"title": "Fresh"})
    assert team.ben.get("/r/fresh/team/").text.count("dual mode</span>") == 2
    assert "needs two reviewers" in team.ben.get("/r/fresh/progress/").text
    add_member(team.ben, "fresh", team.ana)
    assert "needs two reviewers" not in team.ben.get("/r/fresh/progress/").text


def test_in_a_pilot_everyone_screens_the_same_sample(team, solo_file):
    review = shared_review(team, solo_file, "pilot")
    add_member(team.olive, review, team.vic, "viewer")
    for size in ("", "0", "-1", "many", "5001"):
        answers = {"stage": "abstract", "mode": "pilot", "size": size}
        assert "a whole number from 1" in team.olive.post(f"/r/{review}/team/mode", answers).text
    set_mode(team.olive, review, "pilot", size=5)
    sample = screen_to_the_end(team.ana, review)
    assert len(set(sample)) == len(sample) == 5
    assert screen_to_the_end(team.olive, review) == sample
    assert "From 5 pairs of decisions" in team.vic.get(f"/r/{review}/team/").text
    set_mode(team.olive, review, "dual")
    assert first_record(team.ana, review)["record"] not in sample


def test_a_full_text_conflict_is_resolved_with_a_reason_and_keeps_the_notes(team, solo_file):
    review = shared_review(team, solo_file, "texts")
    set_mode(team.olive, review, "dual", "full_text")
    team.olive.post(f"/r/{review}/records/1/decide", {"verdict": "include"})
    team.olive.post(f"/r/{review}/records/1/note", {"note": "See table 2"})
    team.olive.post(f"/r/{review}/full-text/1/decide", {"verdict": "include"})
    team.ana.post(f"/r/{review}/full-text/1/decide", {"verdict": "exclude", "reason": "No control"})
    queue = team.ana.get(f"/r/{review}/conflicts/?stage=full_text&page=9").text
    assert "No control" in queue
    assert "See table 2" in queue

    answers = {"stage": "full_text", "verdict": "exclude", "note": "Asked the authors"}
    assert "Give a reason" in team.olive.post(f"/r/{review}/conflicts/1", answers).text
    answer = team.olive.post(f"/r/{review}/conflicts/1", answers | {"reason": "Wrong design"})
    assert "No open conflicts" in answer.text
    record = team.ana.get(f"/r/{review}/records/1/").text
    for kept in ("See table 2", "Asked the authors", "No control", "Wrong design"):
        assert kept in record
