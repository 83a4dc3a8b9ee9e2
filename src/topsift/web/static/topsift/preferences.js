// Choices that belong to this browser. Loaded before the page is drawn, so that nothing flashes.
"use strict";

const preferences = {
  // A cookie, unlike local storage, outlives the port that the server happens to get.
  get: (name) => document.cookie.match(new RegExp(`(?:^|; )topsift_${name}=(\\w+)`))?.[1],
  set(name, value) {
    document.cookie = `topsift_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
    document.documentElement.dataset[name] = value;
  },
};

for (const name of ["theme", "authors", "highlights", "keys"]) {
  const value = preferences.get(name);
  if (value) document.documentElement.dataset[name] = value;
}
