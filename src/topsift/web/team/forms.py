"""The forms for signing in, joining and inviting."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib.auth import forms as auth

from topsift.web.team.models import Account
from topsift.web.team.settings import MIN_PASSWORD_LENGTH


class LoginForm(auth.AuthenticationForm):
    error_messages = auth.AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match an account."
    }

    def clean_username(self) -> str:
        return Account.normalize_username(self.cleaned_data["username"])


class _PlainPasswordHints(forms.BaseForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        *_, password, again = self.fields.values()
        password.help_text = f"At least {MIN_PASSWORD_LENGTH} characters. A few words work well."
        again.label, again.help_text = "The same password again", ""


class JoinForm(_PlainPasswordHints, auth.BaseUserCreationForm):
    class Meta:
        model = Account
        fields = ["username"]
        field_classes = {"username": auth.UsernameField}
        help_texts = {"username": "Your team sees it beside your decisions. It cannot be changed."}

    def clean_username(self) -> str:
        return Account.normalize_username(self.cleaned_data["username"])


class ResetForm(_PlainPasswordHints, auth.SetPasswordForm):
    pass


class ChangePasswordForm(_PlainPasswordHints, auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")
