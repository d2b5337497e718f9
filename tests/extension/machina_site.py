"""A whole django-machina forum with one topic: `python machina_site.py PORT FOLDER TITLE POST...`"""

import sys

import django
import machina
from django.conf import settings
from django.core.management import call_command
from django.urls import include, path

APPS = [
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages", "staticfiles")),
    *("mptt", "haystack", "widget_tweaks", "machina"),
    *(f"machina.apps.forum{name}" for name in ("", "_conversation", "_feeds", "_moderation", "_search")),
    *(f"machina.apps.forum_{name}" for name in ("tracking", "member", "permission")),
    *(f"machina.apps.forum_conversation.forum_{name}" for name in ("attachments", "polls")),
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "machina.core.context_processors.metadata",
]
MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
urlpatterns = []


def main(port, folder, title, *posts):
    settings.configure(
        SECRET_KEY="for tests only",
        ALLOWED_HOSTS=[".localhost", "127.0.0.1"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=APPS,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/forum.db"}},
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [machina.MACHINA_MAIN_TEMPLATE_DIR],
                "OPTIONS": {"context_processors": PROCESSORS},
            }
        ],
        STATIC_URL="/static/",
        STATICFILES_DIRS=[machina.MACHINA_MAIN_STATIC_DIR],
        CACHES={"default": MEMORY, "machina_attachments": MEMORY},
        HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
        MACHINA_FORUM_NAME="Workbench",
        MIGRATION_MODULES={app.rpartition(".")[2]: None for app in APPS},
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    urlpatterns.append(path("", include("machina.urls")))
    seed(title, posts)
    call_command(
        "runserver", f"127.0.0.1:{port}", use_reloader=False, insecure_serving=True, skip_checks=True
    )


def seed(title, posts):
    from django.contrib.auth.models import User
    from machina.apps.forum.models import Forum
    from machina.apps.forum_conversation.models import Post, Topic
    from machina.apps.forum_permission.models import ForumPermission, UserForumPermission

    forum = Forum.objects.create(name="Electronics", type=Forum.FORUM_POST)
    for codename in ("can_see_forum", "can_read_forum"):
        permission, _ = ForumPermission.objects.get_or_create(codename=codename)
        UserForumPermission.objects.create(permission=permission, anonymous_user=True)
    topic = Topic.objects.create(
        forum=forum, subject=title, type=Topic.TOPIC_POST, status=Topic.TOPIC_UNLOCKED
    )
    for number, content in enumerate(posts, 1):
        poster = User.objects.create(username=f"member{number}")
        subject = title if number == 1 else f"Re: {title}"
        Post.objects.create(topic=topic, poster=poster, subject=subject, content=content)


if __name__ == "__main__":
    main(*sys.argv[1:])
