// A content script cannot be a module, but it can import one. Loading twice is harmless.
import(chrome.runtime.getURL("content/main.js"));
