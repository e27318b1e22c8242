package dev.weir.cli.internal.ui;

import dev.weir.cli.internal.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Reads {@code [HOST:]PORT}. */
public final class Addresses {
    private static final int LAST_PORT = 65_535;

    private Addresses() {}

    public static InetSocketAddress parse(String option, String text) {
        int colon = text.lastIndexOf(':');
        String digits = text.substring(colon + 1);
        if (!digits.matches("[0-9]{1,5}") || Integer.parseInt(digits) > LAST_PORT) {
            throw Failure.wrongUse(
                    option + " takes a port from 0 to " + LAST_PORT + ", as 8080 or 0.0.0.0:8080, not '" + text + "'");
        }
        int port = Integer.parseInt(digits);
        if (colon <= 0) {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        }
        InetSocketAddress address = new InetSocketAddress(text.substring(0, colon), port);
        if (address.isUnresolved()) {
            throw Failure.wrongUse(option + ": there is no host '" + address.getHostString() + "'");
        }
        return address;
    }

    static void requireFree(InetSocketAddress address) {
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(address);
        } catch (IOException e) {
            throw Failure.of(
                    "the panel cannot listen on " + address.getHostString() + ":" + address.getPort() + " ("
                            + e.getMessage() + "); choose another port, or 0 for any that is free",
                    e);
        }
    }
}
