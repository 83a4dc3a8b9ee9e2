"""Signing in and out, and one's own account."""

from __future__ import annotations

from django.contrib import auth, messages
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.web.team.forms import ChangePasswordForm, LoginForm
from topsift.web.team.views.links import without_referrer

_login = LoginView.as_view(template_name="team/login.html", form_class=LoginForm)


def login(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        request.session.clear_expired()
    return without_referrer(_login(request))


def logout(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("login")


def account(request: HttpRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save(commit=False).save_password()
        auth.update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and other devices are signed out.")
        return redirect("account")
    return render(request, "team/account.html", {"form": form})


def logout_elsewhere(request: HttpRequest) -> HttpResponse:
    request.user.revoke_logins()
    auth.update_session_auth_hash(request, request.user)
    messages.success(request, "Other devices are signed out.")
    return redirect("account")
