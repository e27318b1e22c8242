package dev.weir.http;

import dev.weir.WeirException;
import dev.weir.connector.internal.Retry;
import dev.weir.connector.internal.Secrets;
import dev.weir.formats.write.Format;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Posts a batch until the server has taken it. It follows no redirect, which would hand the authorization on. */
final class Poster {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Set<Integer> PASSING_CLIENT_ERRORS = Set.of(408, 425, 429);
    private static final int LONGEST_WAIT_SECONDS = 60;
    private static final int QUOTED_BYTES = 300;

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final HttpRequest.Builder request;
    private final String server;
    private final Retry retry;

    Poster(URI uri, Format format, @Nullable String authorization, Consumer<String> onWarning) {
        server = uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
        retry = new Retry(server, new Secrets(Map.of()), cause -> cause instanceof IOException, onWarning);
        request = HttpRequest.newBuilder(uri)
                .timeout(TIMEOUT)
                .header(
                        "Content-Type",
                        switch (format) {
                            case JSONL -> "application/x-ndjson";
                            case CSV, SPREADSHEET -> "text/csv; charset=utf-8";
                            case INFLUX, TABLE -> "text/plain; charset=utf-8";
                        });
        if (authorization != null) {
            request.header("Authorization", authorization);
        } else if (uri.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(uri.getUserInfo().getBytes(StandardCharsets.UTF_8)));
        }
    }

    void post(String key, byte[] body) {
        HttpRequest batch = request.copy()
                .header("Idempotency-Key", key)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        retry.forEver(() -> send(batch));
    }

    private int send(HttpRequest batch) throws IOException, InterruptedException {
        // Only the start of an answer is kept, since a server can send any amount.
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        HttpResponse<Void> response = await(client.sendAsync(
                batch,
                HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(
                        bytes -> start.write(bytes, 0, Math.min(bytes.length, QUOTED_BYTES - start.size()))))));
        int status = response.statusCode();
        if (status / 100 == 2) {
            return status;
        }
        String words = start.toString(StandardCharsets.UTF_8);
        String answer = ("it answered " + status + " " + words.replaceAll("\\p{Cc}+", " ")).strip();
        if (status < 500 && !PASSING_CLIENT_ERRORS.contains(status)) {
            throw new WeirException(server + " refused a batch of rows: " + answer
                    + ". Mend the address, the authorization or the server, and start again");
        }
        String wait = response.headers().firstValue("Retry-After").orElse("");
        if (wait.matches("\\d{1,9}")) {
            TimeUnit.SECONDS.sleep(Math.min(Integer.parseInt(wait), LONGEST_WAIT_SECONDS));
        }
        throw new IOException(answer);
    }

    /** A request's own timeout ends with the answer's headers, and a server can stall after those. */
    private <T> T await(CompletableFuture<T> response) throws IOException, InterruptedException {
        try {
            return response.get(2 * TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new IOException("its answer did not end", e);
        } catch (ExecutionException e) {
            // A certificate that is not trusted stays so, and no waiting helps.
            if (Secrets.chain(e).stream().anyMatch(CertificateException.class::isInstance)) {
                throw new WeirException(
                        server
                                + " has a certificate that Java does not trust. Add it to the trust store, and start again",
                        e);
            }
            throw new IOException(e.getCause());
        } finally {
            response.cancel(true);
        }
    }
}
