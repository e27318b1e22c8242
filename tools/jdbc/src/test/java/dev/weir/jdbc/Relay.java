package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between a client and PostgreSQL on loopback, and breaks their connection on request. */
final class Relay implements AutoCloseable {
    /** How many more commits are to take effect without the client learning of it. */
    final AtomicInteger repliesToLose = new AtomicInteger();

    volatile boolean down;

    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Relay(int serverPort) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    var client = listener.accept();
                    var server = new Socket(listener.getInetAddress(), serverPort);
                    threads.execute(() -> pass(client, server, false));
                    threads.execute(() -> pass(server, client, true));
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void pass(Socket from, Socket to, boolean replies) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && !down; ) {
                if (replies
                        && new String(buffer, 0, count, ISO_8859_1).contains("COMMIT\0")
                        && repliesToLose.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException expected) {
            // The other direction has closed both sockets.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
