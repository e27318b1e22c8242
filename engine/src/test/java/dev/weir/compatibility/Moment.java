package dev.weir.compatibility;

/** A point in the history that all the stored directories of a sample share. */
enum Moment {
    START(0),
    FIRST_STOP(32),
    /** The older of the two snapshots that are kept. */
    SECOND_STOP(64),
    /** The newest snapshot. */
    LAST_STOP(96),
    /** The journal goes on to here, with no snapshot. */
    KILL(116),
    END(Feed.EVENTS);

    /** How many events precede it. */
    final int events;

    Moment(int events) {
        this.events = events;
    }
}
