// Says when the service cannot be reached, and when it can again.

const BACK_MS = 2500;
const pill = document.getElementById("connection");
let fading;

export function setOnline(isOnline) {
  const wasOnline = !document.body.classList.contains("offline");
  if (isOnline === wasOnline) return;
  document.body.classList.toggle("offline", !isOnline);
  pill.textContent = isOnline ? "Back online" : "Reconnecting…";
  clearTimeout(fading);
  if (isOnline) fading = setTimeout(() => (pill.textContent = ""), BACK_MS);
}

addEventListener("offline", () => setOnline(false));
