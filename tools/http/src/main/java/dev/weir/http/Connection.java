package dev.weir.http;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One client's requests: reads each within the limits, and answers them in their order. It runs on the network's
 * thread.
 */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    // These are what a request, and each piece of its body, cost besides their bytes.
    private static final int HEAD_BYTES = 1024;
    private static final int CHUNK_BYTES = 32;

    private static final long CHECK_MILLIS = 250;

    /** How long a refused client may go on sending. Many read the answer only once they have sent all. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Router router;
    private final Limits limits;
    private final Executor workers;

    private CompletableFuture<?> lastAnswer = CompletableFuture.completedFuture(true);
    private boolean isAdmitted;
    private boolean isClosing;
    private long deadline = System.nanoTime() + Limits.IDLE_NANOS;

    // These describe the request that is being read.
    private boolean isReceiving;
    private boolean hasJustEnded;
    private @Nullable Exchange exchange;
    private List<byte[]> chunks = new ArrayList<>();
    private int bodyBytes;
    private int heldBytes;

    Connection(Router router, Limits limits, Executor workers) {
        this.router = router;
        this.limits = limits;
        this.workers = workers;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        isAdmitted = limits.connections.tryAcquire();
        if (!isAdmitted) {
            refuse(context, Refusal.retryLater("there are too many connections"));
        }
        Future<?> checks = context.executor()
                .scheduleWithFixedDelay(
                        () -> checkDeadline(context), CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
        context.channel().closeFuture().addListener(closed -> {
            checks.cancel(false);
            forgetRequest();
            limits.connections.release(isAdmitted ? 1 : 0);
        });
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (isClosing || !context.channel().isOpen()) {
            return;
        }
        try {
            if (part.decoderResult().isFailure()) {
                throw Refusal.badRequest("this is no HTTP request, or its line or headers are too long");
            }
            if (part instanceof HttpRequest head) {
                begin(context, head);
            }
            if (part instanceof HttpContent content) {
                add(ByteBufUtil.getBytes(content.content()));
            }
            if (part instanceof LastHttpContent) {
                end(context, Objects.requireNonNull(exchange));
            }
        } catch (Refusal refusal) {
            refuse(context, refusal);
        }
    }

    /** Starts the timeout after a read that did not end a request, so that a client cannot stall in its first line. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!hasJustEnded && !isClosing) {
            startClock();
        }
        hasJustEnded = false;
    }

    private void startClock() {
        if (!isReceiving) {
            isReceiving = true;
            deadline = System.nanoTime() + limits.requestTimeout.toNanos();
        }
    }

    private void begin(ChannelHandlerContext context, HttpRequest head) {
        startClock();
        Exchange begun = router.route(head);
        exchange = begun;
        begun.check();
        if (HttpUtil.getContentLength(head, 0L) > limits.bodyBytes) {
            throw limits.tooLarge();
        }
        hold(HEAD_BYTES);
        if (HttpUtil.is100ContinueExpected(head)) {
            send(context, CompletableFuture.completedFuture(Answer.text(HttpResponseStatus.CONTINUE, "")), true);
        }
    }

    private void add(byte[] bytes) {
        if (bytes.length > limits.bodyBytes - bodyBytes) {
            throw limits.tooLarge();
        }
        hold(bytes.length + CHUNK_BYTES);
        chunks.add(bytes);
        bodyBytes += bytes.length;
        deadline += bytes.length * Limits.NANOS_PER_BYTE;
    }

    private void hold(int bytes) {
        if (!limits.memory.tryAcquire(bytes)) {
            throw Refusal.retryLater("too many requests are waiting");
        }
        heldBytes += bytes;
    }

    private void end(ChannelHandlerContext context, Exchange whole) {
        List<byte[]> body = chunks;
        int held = heldBytes;
        heldBytes = 0;
        forgetRequest();
        CompletableFuture<Answer> answer = lastAnswer
                .thenApplyAsync(before -> whole.answer(join(body), limits), workers)
                .exceptionally(failure -> whole.failed(failure.getCause()))
                .whenComplete((given, never) -> limits.memory.release(held));
        isClosing = !whole.keepsAlive();
        send(context, answer, !isClosing);
        isReceiving = false;
        hasJustEnded = true;
        deadline = System.nanoTime() + (isClosing ? LINGER_NANOS : Limits.IDLE_NANOS);
        if (isClosing) {
            lastAnswer = lastAnswer.thenRun(
                    () -> context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE));
        }
    }

    private static byte[] join(List<byte[]> pieces) {
        ByteBuffer all = ByteBuffer.allocate(
                pieces.stream().mapToInt(piece -> piece.length).sum());
        pieces.forEach(all::put);
        return all.array();
    }

    private void refuse(ChannelHandlerContext context, Refusal refusal) {
        Answer answer = exchange == null ? Answer.text(refusal.status, refusal.reason()) : exchange.refused(refusal);
        forgetRequest();
        isClosing = true;
        deadline = System.nanoTime() + LINGER_NANOS;
        send(context, CompletableFuture.completedFuture(answer), false);
    }

    private void forgetRequest() {
        limits.memory.release(heldBytes);
        heldBytes = 0;
        chunks = new ArrayList<>();
        bodyBytes = 0;
        exchange = null;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void send(ChannelHandlerContext context, CompletableFuture<Answer> answer, boolean keepsAlive) {
        lastAnswer = lastAnswer.thenCombineAsync(
                answer,
                (before, given) -> {
                    FullHttpResponse response = given.toResponse();
                    response.headers().set(HttpHeaderNames.CONNECTION, keepsAlive ? "keep-alive" : "close");
                    // A client that reads no answers must not make them pile up.
                    return context.channel().isWritable() ? context.writeAndFlush(response) : context.close();
                },
                context.executor());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void checkDeadline(ChannelHandlerContext context) {
        if (System.nanoTime() - deadline < 0 || !lastAnswer.isDone()) {
            return;
        }
        if (isReceiving && !isClosing) {
            refuse(context, new Refusal(HttpResponseStatus.REQUEST_TIMEOUT, "the request came too slowly"));
        } else {
            context.close();
        }
    }

    /** Usually the client has gone, or has failed the TLS handshake. It has had no answer, so it will send again. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        boolean isClients = cause instanceof IOException || cause instanceof DecoderException;
        System.getLogger(Listener.class.getName())
                .log(isClients ? System.Logger.Level.DEBUG : System.Logger.Level.ERROR, "a connection failed", cause);
        context.close();
    }
}
