import { signIn } from "./session.js";
import { pair } from "./shared/api.js";
import { byId, callout, copy, fill } from "./shared/dom.js";
import { describeFailure, failureOf } from "./shared/faults.js";

const code = new URLSearchParams(location.hash.slice(1)).get("code");

/** @param {import("./shared/faults.js").Failure} failure */
function fail(failure) {
  fill(byId("status"), callout(describeFailure(failure)));
  byId("choices").hidden = failure.kind === "link";
}

// The code is spent only on this click, since the link may be meant for the extension.
byId("sign-in").addEventListener("click", async () => {
  byId("sign-in").disabled = true;
  try {
    const { token, role } = await pair(location.origin, code ?? "");
    signIn(token);
    location.replace(role === "admin" ? "/admin" : "/");
  } catch (error) {
    fail(failureOf(error));
    byId("sign-in").disabled = false;
  }
});
byId("copy").addEventListener("click", () => copy(location.href, byId("copy")));
// Opening another link in this tab changes only the fragment, which loads nothing.
window.addEventListener("hashchange", () => location.reload());

byId("link").value = location.href;
byId("choices").hidden = false;
if (!code) fail({ kind: "link", detail: "Its code is missing. Copy the whole link and try again." });
