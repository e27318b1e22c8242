/** What the connectors to servers share. Not for users: it can change in any release. */
@NullMarked
package dev.weir.connector.internal;

import org.jspecify.annotations.NullMarked;
