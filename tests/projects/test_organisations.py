import pytest

from projects.errors import Refusal
from projects.organisations import ensure_owner, found_organisation


def test_a_person_can_found_several_organisations_and_each_shows_its_own_projects(owner):
    second = owner.client.post("/organisations/", {"name": f"Second {owner.slug}"}).url
    owner.client.post(owner.page(), {"name": "Harbour", "team": "council"})
    owner.client.post(second, {"name": "Airfield", "team": "council"})

    first_page, second_page = (owner.client.get(path).text for path in (owner.page(), second))
    assert ("Harbour" in first_page, "Airfield" in first_page) == (True, False)
    assert ("Harbour" in second_page, "Airfield" in second_page) == (False, True)
    assert owner.client.get("/").url == "/organisations/"


def test_a_name_that_is_taken_gives_a_new_organisation_and_no_way_into_the_old(owner, outsider):
    founded = found_organisation(owner.slug, outsider.user)
    assert founded.id != owner.organisation
    assert outsider.client.get(owner.page()).status_code == 404


def test_a_name_without_latin_letters_still_gets_an_address(owner):
    assert owner.client.post("/organisations/", {"name": "市役所"}, follow=True).status_code == 200


def test_an_owner_is_found_again_whatever_the_case_of_the_address(owner):
    assert ensure_owner(owner.slug, owner.user.email.upper()) == owner.membership


@pytest.mark.parametrize(("slug", "email"), [("Two Words", "a@example.org"), ("fine", "nobody")])
def test_a_bad_slug_or_address_is_refused(slug, email):
    with pytest.raises(Refusal, match="is not a"):
        ensure_owner(slug, email)
