package dev.weir.http;

import dev.weir.WeirException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * A listener's socket and threads. One thread reads and writes all connections. A pool with a thread for each core, up
 * to eight, parses and journals the requests.
 */
final class Server {
    private static final long CLOSE_SECONDS = 20;
    private static final int CHUNK_BYTES = 64 << 10;

    private final EventLoopGroup network =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("weir-listener"), NioIoHandler.newFactory());
    private final ExecutorService workers = Executors.newFixedThreadPool(
            Math.min(8, Runtime.getRuntime().availableProcessors()), new DefaultThreadFactory("weir-request"));
    private final Channel socket;
    private final boolean isSecure;

    Server(InetSocketAddress address, @Nullable SSLContext tls, Router router, Limits limits) {
        isSecure = tls != null;
        ChannelFuture binding = new ServerBootstrap()
                .group(network)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        if (tls != null) {
                            SSLEngine engine = tls.createSSLEngine();
                            engine.setUseClientMode(false);
                            channel.pipeline().addLast(new SslHandler(engine));
                        }
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(new HttpDecoderConfig().setMaxChunkSize(CHUNK_BYTES)),
                                        new Connection(router, limits, workers));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        socket = binding.channel();
        if (!binding.isSuccess()) {
            close();
            throw new WeirException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + " ("
                            + binding.cause().getMessage() + "); choose another address or port",
                    binding.cause());
        }
    }

    URI uri() {
        return URI.create((isSecure ? "https://" : "http://")
                + NetUtil.toSocketAddressString((InetSocketAddress) socket.localAddress()));
    }

    void close() {
        socket.close().awaitUninterruptibly();
        workers.shutdown();
        try {
            workers.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        network.shutdownGracefully(0, CLOSE_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
