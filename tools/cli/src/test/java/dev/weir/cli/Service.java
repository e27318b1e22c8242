package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A real server from the machine's packages, on loopback. Without it a test is skipped, which -Dweir.services turns into a failure. */
record Service(Process process) implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static String find(String program) {
        var found = Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
        Assumptions.assumeTrue(found.isPresent() || Boolean.getBoolean("weir.services"), program + " is not installed");
        return found.orElseThrow().toString();
    }

    /** Returns once it accepts connections on the port. */
    static Service start(Path dir, int port, String program, Object... args) throws Exception {
        Process process = new ProcessBuilder(CommandTest.words(find(program), args))
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve(program + ".log").toFile())
                .start();
        Child.await(() -> {
            assertThat(process.isAlive())
                    .as(Files.readString(dir.resolve(program + ".log")))
                    .isTrue();
            try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return true;
            } catch (ConnectException notYet) {
                return false;
            }
        });
        return new Service(process);
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    static HttpRequest.Builder post(String url, String body) {
        return HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    static String get(String url) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url))).body();
    }

    /** Waits until the command has said an address after these words. */
    static String addressAfter(String words, Child child) throws Exception {
        Pattern line = Pattern.compile(words + " (\\S+)\n");
        Child.await(() -> line.matcher(child.err()).find() || !child.process.isAlive());
        Matcher found = line.matcher(child.err());
        assertThat(found.find()).as(child.err()).isTrue();
        return found.group(1);
    }

    @Override
    public void close() throws InterruptedException {
        process.destroy();
        process.waitFor();
    }
}
