/** TRANSITION: a finding in words. It goes once every finding is data. */
export interface Worded {
  type?: undefined;
  reason: string;
  message: string;
  hint?: string;
  since?: number;
}

/** What an object says of itself about why it is not ready. `report/` puts it in words. */
export type Finding = Worded;
