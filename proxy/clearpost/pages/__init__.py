"""The public pages: paste-and-check, pairing, and the extension's downloads."""

from io import BytesIO

from flask import Blueprint, Response, render_template, send_file, send_from_directory

from clearpost.pages.package import SOURCE, Browser, build

blueprint = Blueprint(
    "pages", __name__, static_folder="static", static_url_path="/static", template_folder="templates"
)


@blueprint.get("/")
def home() -> str:
    return render_template("home.html")


@blueprint.get("/pair")
def pair() -> str:
    return render_template("pair.html")


@blueprint.get("/static/<any(shared, icons):folder>/<name>")
def extension_file(folder: str, name: str) -> Response:
    """The result view, theme and icons, which the pages share with the extension."""
    return send_from_directory(SOURCE / folder, name)


@blueprint.get("/extension/<any(chrome, firefox):browser>.zip")
def download(browser: Browser) -> Response:
    return send_file(BytesIO(build(browser)), as_attachment=True, download_name=f"clearpost-{browser}.zip")
