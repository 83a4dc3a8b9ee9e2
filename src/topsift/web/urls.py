"""Every address of the app, with who may use it. GET shows; only POST changes a review."""

from __future__ import annotations

from collections.abc import Callable

from django.http import HttpResponse
from django.urls import URLPattern, register_converter

from topsift.web import refusals
from topsift.web.access import Rule, route
from topsift.web.inputs import IdConverter
from topsift.web.views import (
    criteria,
    downloads,
    duplicates,
    full_text,
    home,
    importing,
    progress,
    records,
    report,
    screening,
    searches,
    starting,
    topics,
    waiting,
)

register_converter(IdConverter, "id")

View = Callable[..., HttpResponse]
POST = ("POST",)


def page(pattern: str, view: View, name: str, rule: Rule = Rule.VIEW) -> URLPattern:
    return route(f"r/<str:review>/{pattern}", view, rule, name)


def action(pattern: str, view: View, name: str, rule: Rule) -> URLPattern:
    return route(f"r/<str:review>/{pattern}", view, rule, name, POST)


urlpatterns = [
    route("", home.home, Rule.SIGNED_IN, "home"),
    route("new", starting.create, Rule.SIGNED_IN, "create", POST),
    route("new/<slug:job>/", starting.show, Rule.SIGNED_IN, "starting"),
    route("new/<slug:job>/answer", starting.answer, Rule.SIGNED_IN, "answer_start", POST),
    action("remove", home.remove, "remove_review", Rule.MOVE),
    action("restore", home.restore, "restore_review", Rule.MOVE),
    # Long work
    route("jobs/<slug:job>", waiting.poll_own, Rule.SIGNED_IN, "own_job"),
    page("jobs/<slug:job>", waiting.poll, "job"),
    page("downloads/<slug:job>", downloads.fetch, "download"),
    # Screening
    page("", screening.screen, "screen"),
    action("decide", screening.decide, "decide", Rule.SCREEN),
    action("undo", screening.undo, "undo", Rule.SCREEN),
    # Records
    page("records/", records.browse, "records"),
    page("records/<id:record>/", records.detail, "record"),
    page("records/<id:record>/why", records.why, "why"),
    action("records/<id:record>/decide", records.change, "change", Rule.SCREEN),
    action("records/<id:record>/undo", records.undo, "undo_change", Rule.SCREEN),
    action("records/<id:record>/note", records.annotate, "annotate", Rule.SCREEN),
    page("second-look/", records.second_look, "second_look"),
    page("topics/", topics.topics, "topics"),
    # Question, criteria and known papers
    page("criteria/", criteria.show, "setup"),
    action("criteria/save", criteria.save, "save_setup", Rule.OWN),
    page("known/", criteria.known, "known"),
    action("records/<id:record>/hold-back", criteria.hold_back, "hold_back", Rule.OWN),
    action("records/<id:record>/release", criteria.release, "release", Rule.OWN),
    # Stopping
    page("progress/", progress.show, "progress"),
    page("progress/advice", progress.advice, "advice"),
    page("progress/curve", progress.curve, "curve"),
    action("progress/target", progress.set_target, "set_target", Rule.OWN),
    action("progress/finish", progress.finish, "finish", Rule.OWN),
    action("progress/reopen", progress.reopen, "reopen", Rule.OWN),
    action("audit/start", progress.start_audit, "start_audit", Rule.OWN),
    action("audit/stop", progress.stop_audit, "stop_audit", Rule.OWN),
    # Full text
    page("full-text/", full_text.browse, "full_text"),
    action("full-text/<id:record>/decide", full_text.decide, "decide_full_text", Rule.SCREEN),
    action("full-text/link", full_text.link, "link_study", Rule.SCREEN),
    action("full-text/<id:record>/unlink", full_text.unlink, "unlink_study", Rule.SCREEN),
    # Searches and duplicates
    page("searches/", searches.show, "searches"),
    action("searches/upload", importing.upload, "upload", Rule.OWN),
    page("imports/<slug:job>/", importing.show, "importing", Rule.OWN),
    action("imports/<slug:job>/answer", importing.answer, "answer_import", Rule.OWN),
    action("searches/<id:search>/save", searches.save, "save_search", Rule.OWN),
    action("searches/<id:search>/remove", searches.remove, "remove_search", Rule.OWN),
    page("duplicates/", duplicates.doubtful, "duplicates"),
    page("duplicates/merged/", duplicates.merged, "merged"),
    page("records/<id:record>/similar", duplicates.similar, "similar"),
    action("duplicates/merge", duplicates.merge, "merge", Rule.SCREEN),
    action("duplicates/keep-apart", duplicates.keep_apart, "keep_apart", Rule.SCREEN),
    action("records/<id:record>/unmerge", duplicates.unmerge, "unmerge", Rule.SCREEN),
    # Report and exports
    page("report/", report.show, "report"),
    page("report/preview", report.preview, "report_preview"),
    page("report/report.html", report.document, "report_document"),
    page("report/flow", report.flow, "flow"),
    page("export", report.export, "export"),
    page("decisions.csv", report.decision_log, "decision_log"),
]

handler400 = refusals.bad_request
handler403 = refusals.forbidden
handler404 = refusals.not_found
handler500 = refusals.failure
