export interface SetUpOptions {
  /** Gives up a start that is under way, leaving nothing running. Has no effect afterwards. */
  signal?: AbortSignal;
  /** Told of steps that take long, such as a download. */
  onProgress?: (message: string) => void;
}

export interface StartOptions extends SetUpOptions {
  /** Where state outlives a restart. Each service keeps to a subfolder of its own. */
  dir: string;
  /** Told when a service ends without `stop()` or `kill()` having been called. */
  onCrash?: (error: Error) => void;
}
