"""The app's routes, and those that a team server adds."""

from __future__ import annotations

from topsift.web import urls
from topsift.web.access import Rule, route
from topsift.web.team.views import conflicts, files, links, logins, people, team
from topsift.web.urls import POST, action, page

handler400, handler403 = urls.handler400, urls.handler403
handler404, handler500 = urls.handler404, urls.handler500

FORM = ("GET", "POST")
PERSON = "people/<id:person>"

urlpatterns = [
    *urls.urlpatterns,
    route("login/", logins.login, Rule.OPEN, "login", FORM),
    route("link/<str:token>/", links.follow, Rule.OPEN, "link", FORM),
    route("logout", logins.logout, Rule.SIGNED_IN, "logout", POST),
    route("account/", logins.account, Rule.SIGNED_IN, "account", FORM),
    route("account/logout", logins.logout_elsewhere, Rule.SIGNED_IN, "logout_elsewhere", POST),
    route("upload-review", files.upload, Rule.SIGNED_IN, "upload_review", POST),
    route("people/", people.people, Rule.ADMIN, "people"),
    route("people/invite", people.invite, Rule.ADMIN, "invite_to_server", POST),
    route("people/withdraw/<id:link>", people.withdraw, Rule.ADMIN, "withdraw_any", POST),
    route("people/appoint-owner", people.appoint_owner, Rule.ADMIN, "appoint_owner", POST),
    route(f"{PERSON}/change", people.change, Rule.ADMIN, "change_account", POST),
    route(f"{PERSON}/reset", people.reset, Rule.ADMIN, "reset_password", POST),
    route(f"{PERSON}/sign-out", people.sign_out, Rule.ADMIN, "sign_out", POST),
    page("team/", team.team, "team"),
    action("team/invite", team.invite, "invite", Rule.OWN),
    action("team/withdraw/<id:link>", team.withdraw, "withdraw", Rule.OWN),
    action("team/member/<id:member>", team.change_member, "member", Rule.OWN),
    action("team/mode", team.set_mode, "mode", Rule.OWN),
    action("team/blinding", team.set_blinding, "blinding", Rule.OWN),
    page("team/download", files.download, "download_review", Rule.OWN),
    page("team/model-lag", team.model_lag, "model_lag"),
    page("conflicts/", conflicts.conflicts, "conflicts"),
    action("conflicts/<id:record>", conflicts.resolve, "resolve", Rule.SCREEN),
]
