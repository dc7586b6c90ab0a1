/**
 * The qpkit command: options in, text and an exit status out. Each package below has the commands of
 * one subject; this one has the main classes that the launcher and the build name.
 */
@NullMarked
package io.qpkit.cli;

import org.jspecify.annotations.NullMarked;
