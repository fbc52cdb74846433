type Area = "localStorage" | "sessionStorage";

// A browser that blocks site data throws on any use of storage. A preference then lasts only as long as the page.

export function recall(area: Area, key: string): string | null {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

export function remember(area: Area, key: string, value: string): void {
  try {
    window[area].setItem(key, value);
  } catch {
    return;
  }
}
