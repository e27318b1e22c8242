package dev.weir.panel;

/** The demo's engine and its settings. A window, a delay and a precision are fixed for an engine's life, so new ones start another. */
final class Demo implements Stage {
    private volatile DemoSettings settings = DemoSettings.FIRST;
    private volatile Viewers viewers = new Viewers(settings);
    private boolean closed;

    @Override
    public Board board() {
        return viewers.board;
    }

    DemoSettings settings() {
        return settings;
    }

    synchronized void adjust(Request request) {
        DemoSettings next = settings.adjusted(request);
        if (closed || next.fitsEngineOf(settings)) {
            viewers.pace(next);
        } else {
            Viewers old = viewers;
            viewers = new Viewers(next);
            old.close();
        }
        settings = next;
    }

    @Override
    public synchronized void close() {
        closed = true;
        viewers.close();
    }
}
