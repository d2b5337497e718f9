// The token lasts as long as the tab. It is no cookie, so no other site can make the browser send it.

const KEY = "clearpost.token";

/** @returns {import("./shared/api.js").Connection} */
export const connection = () => ({
  address: location.origin,
  token: sessionStorage.getItem(KEY) ?? undefined,
});

/** @param {string} token */
export const signIn = (token) => sessionStorage.setItem(KEY, token);

export const signOut = () => sessionStorage.removeItem(KEY);
