// Dismissible notifications above the game. Each has a topic, which is also its CSS class.

import { createButton, createElement, getElement } from "./dom.ts";

/** The topic of errors that have no topic of their own. */
export const ERROR_TOPIC = "trouble";

const notificationsByTopic = new Map<string, HTMLElement>();

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

/**
 * Shows `text` and `controls` until they are dismissed or removed. It replaces the previous notification on `topic`.
 */
export function showNotification(topic: string, text: string, ...controls: Node[]): void {
  removeNotification(topic);
  const dismissButton = createButton("Dismiss", () => {
    removeNotification(topic);
    getElement("game", HTMLCanvasElement).focus();
  });
  const notification = createElement(
    "div",
    { className: `notice ${topic}` },
    createElement("span", {}, text),
    ...controls,
    dismissButton,
  );
  notificationsByTopic.set(topic, notification);
  getElement("notices", HTMLElement).append(notification);
}

export function removeNotification(topic: string): void {
  notificationsByTopic.get(topic)?.remove();
  notificationsByTopic.delete(topic);
}

const SAVED_NOTIFICATIONS_KEY = `luamino:${location.pathname}notices`;

/** Saves the notifications on `topics`, which `restoreNotifications` shows again after a reload. */
export function saveNotifications(topics: string[]): void {
  const notifications = [...notificationsByTopic].filter(([topic]) => topics.includes(topic));
  try {
    const texts = notifications.map(([topic, notification]) => [topic, notification.firstChild?.textContent]);
    sessionStorage.setItem(SAVED_NOTIFICATIONS_KEY, JSON.stringify(texts));
  } catch {
    // The browser denies storage, which `StorageSync` reports.
  }
}

export function restoreNotifications(): void {
  try {
    for (const [topic, text] of JSON.parse(sessionStorage.getItem(SAVED_NOTIFICATIONS_KEY) ?? "[]") as [
      string,
      string,
    ][]) {
      showNotification(topic, text);
    }
    sessionStorage.removeItem(SAVED_NOTIFICATIONS_KEY);
  } catch {
    // The browser denies storage, so none were saved.
  }
}
