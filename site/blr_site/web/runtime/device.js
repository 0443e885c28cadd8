/** A worker cannot tell an iPad from a Mac, so the page tells it through the name that it gives. */

export const ON_IOS = "Python on iOS";

export function workerName() {
  const { userAgent, platform, maxTouchPoints } = navigator;
  const ios = /iPad|iPhone|iPod/.test(userAgent) || (platform === "MacIntel" && maxTouchPoints > 1);
  return ios ? ON_IOS : "Python";
}
