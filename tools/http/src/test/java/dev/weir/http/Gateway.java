package dev.weir.http;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.RecordParser;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** An engine with a journal and a listener, whose one query passes some columns on as text. */
final class Gateway implements AutoCloseable {
    static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final List<String> rejects = new CopyOnWriteArrayList<>();
    final Listener listener;
    private final List<String> rows = Collections.synchronizedList(new ArrayList<>());
    private final Path state;
    private final Schema schema;
    private final Binding binding;
    private final Query query;
    private final Weir weir;

    Gateway(Path state, String columns) {
        this(state, columns, UnaryOperator.identity());
    }

    Gateway(Path state, String columns, UnaryOperator<Listener.Builder> settings) {
        this.state = state;
        var fields = Schema.builder();
        var bound = Binding.builder().time("time");
        var selected = new ArrayList<Expr>();
        for (String column : columns.split(" ", -1)) {
            selected.add(column.equals("time") ? Expressions.eventTime() : fields.text(column));
            if (!column.equals("time")) {
                bound.field(selected.get(selected.size() - 1), column);
            }
        }
        schema = fields.build();
        binding = bound.schema(schema).build();
        query = Query.where(Expressions.eventTime().isNull().not()).select(selected.toArray(Expr[]::new));
        weir = engine(rows).journal(state).source("agents").start();
        listener = settings.apply(Listener.on(0))
                .feed(
                        "agents",
                        weir.source("agents"),
                        binding,
                        InputOptions.builder().build())
                .rememberKeysIn(state, Weir.Durability.PROCESS)
                .start();
    }

    private Weir.Builder engine(List<String> into) {
        return Weir.builder(schema)
                .noMaxAhead()
                .query(
                        "all",
                        query,
                        row -> into.add(query.columns().stream()
                                .map(column -> String.valueOf(row.value(column)))
                                .collect(Collectors.joining("|"))),
                        reject -> rejects.add(reject.raw()));
    }

    HttpResponse<String> post(String path, String body, String... headers) throws IOException, InterruptedException {
        return post(path, body.getBytes(StandardCharsets.UTF_8), headers);
    }

    HttpResponse<String> post(String path, byte[] body, String... headers) throws IOException, InterruptedException {
        var request =
                HttpRequest.newBuilder(listener.uri().resolve(path)).POST(HttpRequest.BodyPublishers.ofByteArray(body));
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    Socket connect() throws IOException {
        var socket = new Socket(listener.uri().getHost(), listener.uri().getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    List<String> rows() {
        weir.drain();
        return List.copyOf(rows);
    }

    /** The rows that the journal's raw records give when they are parsed again. */
    List<String> reparsed() {
        var again = new ArrayList<String>();
        engine(again).replay(state, RecordParser.reparser(InputOptions.builder().build(), binding));
        return again;
    }

    @Override
    public void close() {
        listener.close();
        weir.close();
    }
}
