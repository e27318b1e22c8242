package dev.weir.internal.runtime;

/** Runs a query's keeper, so that the query itself never waits for the disk. */
final class KeeperThread extends Worker {
    private final Keeper keeper;
    private final Handler handler;

    KeeperThread(Keeper keeper, Handler handler, Failure failure) {
        super("weir-" + handler.query.setup.name() + "-keeper", failure);
        this.keeper = keeper;
        this.handler = handler;
    }

    @Override
    void cycle() {
        if (!handler.keep()) {
            sleep(handler.isStopped() ? Settings.NEVER : keeper.sleepNanos());
        }
    }

    @Override
    boolean hasWork() {
        return !handler.isStopped() && keeper.isAsked();
    }
}
