package dev.weir.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Posts line protocol as agents would, and prints the lines taken in a second. The arguments are a URL, the number of series and the
 * number of points for each. The bodies are made first, and the first third of them is not timed.
 */
public final class Agents {
    private static final int LINES_PER_REQUEST = 5000;
    private static final int CONNECTIONS = 4;

    private Agents() {}

    public static void main(String[] args) throws Exception {
        URL url = URI.create(args[0]).toURL();
        int series = Integer.parseInt(args[1]);
        int points = Integer.parseInt(args[2]);
        long firstSecond = Instant.now().getEpochSecond() - points;
        List<byte[]> bodies = new ArrayList<>();
        StringBuilder body = new StringBuilder();
        for (long line = 0; line < (long) series * points; line++) {
            long host = line % series;
            body.append("http,host=host-")
                    .append(host)
                    .append(",region=region-")
                    .append(host % 10)
                    .append(",service=service-")
                    .append(host % 100)
                    .append(" latency=")
                    .append(line * 7919 % 500)
                    .append('.')
                    .append(line % 10)
                    .append(' ')
                    .append(firstSecond + line / series)
                    .append("000000000\n");
            if ((line + 1) % LINES_PER_REQUEST == 0) {
                bodies.add(body.toString().getBytes(StandardCharsets.UTF_8));
                body.setLength(0);
            }
        }
        postAll(url, bodies.subList(0, bodies.size() / 3));
        List<byte[]> timed = bodies.subList(bodies.size() / 3, bodies.size());
        long began = System.nanoTime();
        postAll(url, timed);
        System.out.println("lines=" + (long) bodies.size() * LINES_PER_REQUEST + " lines_per_s="
                + Math.round(1e9 * timed.size() * LINES_PER_REQUEST / (System.nanoTime() - began)));
    }

    private static void postAll(URL url, List<byte[]> bodies) {
        Queue<byte[]> waiting = new ConcurrentLinkedQueue<>(bodies);
        Runnable agent = () -> {
            for (byte[] body = waiting.poll(); body != null; body = waiting.poll()) {
                post(url, body);
            }
        };
        CompletableFuture.allOf(Stream.generate(
                                () -> CompletableFuture.runAsync(agent, work -> new Thread(work).start()))
                        .limit(CONNECTIONS)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private static void post(URL url, byte[] body) {
        try {
            HttpURLConnection request = (HttpURLConnection) url.openConnection();
            request.setDoOutput(true);
            request.setRequestProperty("Content-Type", "text/plain");
            request.setFixedLengthStreamingMode(body.length);
            request.getOutputStream().write(body);
            // This throws unless the answer is a success.
            request.getInputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
