package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.panel.Panel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Serves the panel, and asks for its whole state as often as an open page asks for the news. */
final class Viewer implements AutoCloseable {
    private static final long POLL_MILLIS = 250;

    private final Panel panel;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final FutureTask<Boolean> polling = new FutureTask<>(this::poll);

    Viewer(Weir weir) throws IOException {
        panel = Panel.serve(weir, 0);
        fetch();
        new Thread(polling, "viewer").start();
    }

    private boolean poll() throws IOException, InterruptedException {
        while (!closing.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            fetch();
        }
        return true;
    }

    private void fetch() throws IOException {
        try (InputStream state = panel.uri().resolve("/api/state").toURL().openStream()) {
            state.transferTo(OutputStream.nullOutputStream());
        }
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        closing.countDown();
        try (panel) {
            polling.get();
        }
    }
}
