/** The user stopped the work, so there is nothing to report. */
export class Cancelled extends Error {}

/** The change was asked of a state that another window has changed since. */
export class Stale extends Error {}
