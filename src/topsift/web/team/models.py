"""Who may do what. Everything about screening is in the review files, which stay portable."""

from __future__ import annotations

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

ROLES = [(role, role.capitalize()) for role in ("reviewer", "viewer", "owner")]


class Account(AbstractBaseUser):
    """A person. Accounts are disabled, never deleted: decisions are logged under the username."""

    username = models.CharField(
        max_length=60,
        unique=True,
        validators=[RegexValidator(r"^\w[\w.@+-]*\Z", "Use letters, digits and . @ + - _ only.")],
        error_messages={"unique": "Someone already has that username."},
    )
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # Part of every session's signature, so raising it ends them all.
    revocations = models.PositiveIntegerField(default=0)

    objects = BaseUserManager()
    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]

    @classmethod
    def normalize_username(cls, username: str) -> str:
        # Phones capitalise the first letter.
        return super().normalize_username(username).strip().lower()

    def get_session_auth_hash(self) -> str:
        state = f"{self.password}:{self.revocations}"
        return salted_hmac("topsift.session", state, algorithm="sha256").hexdigest()

    def save_password(self) -> None:
        # Only this field: an administrator may have changed others while it was being hashed.
        self.save(update_fields=["password"])
        self.reset_links.all().delete()

    def revoke_logins(self) -> None:
        self.revocations += 1
        self.save(update_fields=["revocations"])


class Membership(models.Model):
    account = models.ForeignKey(Account, models.CASCADE, related_name="memberships")
    review = models.CharField(max_length=200, db_index=True)
    role = models.CharField(max_length=10, choices=ROLES)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "review"], name="one_role")]


class Link(models.Model):
    """A secret address that works once, for a limited time. Only a digest of it is stored."""

    FIRST_ADMIN, INVITATION, RESET = "first-admin", "invitation", "reset"
    LIFETIMES = {
        FIRST_ADMIN: timedelta(days=1),
        INVITATION: timedelta(days=7),
        RESET: timedelta(days=1),
    }

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=12)
    expires = models.DateTimeField()
    issuer = models.ForeignKey(Account, models.CASCADE, null=True, related_name="issued_links")
    # An invitation names whom it is meant for and, unless it is just to the server, a review.
    invitee = models.CharField(max_length=100, blank=True)
    review = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=10, choices=ROLES, blank=True)
    # The account whose password a reset link sets.
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="reset_links")

    class Meta:
        ordering = ["expires"]

    @classmethod
    def issue(cls, purpose: str, **details: Any) -> str:
        """Make a link and return its address, which cannot be had again."""
        now = timezone.now()
        cls.objects.filter(expires__lte=now).delete()
        if purpose != cls.INVITATION:
            cls.objects.filter(purpose=purpose, account=details.get("account")).delete()
        token = secrets.token_urlsafe(24)
        expires = now + cls.LIFETIMES[purpose]
        cls.objects.create(digest=_digest(token), purpose=purpose, expires=expires, **details)
        return settings.TOPSIFT_ORIGIN + reverse("link", args=[token])

    @classmethod
    def valid(cls) -> models.QuerySet:
        return cls.objects.filter(expires__gt=timezone.now())

    @classmethod
    def find(cls, token: str) -> Link | None:
        return cls.valid().filter(digest=_digest(token)).first()

    def use_up(self) -> bool:
        """False if another request got there first."""
        deleted, _ = Link.objects.filter(pk=self.pk).delete()
        return bool(deleted)


def _digest(token: str) -> str:
    return salted_hmac("topsift.link", token, algorithm="sha256").hexdigest()
