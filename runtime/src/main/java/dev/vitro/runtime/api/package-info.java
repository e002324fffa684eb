/**
 * Vitro for Java programs. Start from {@link dev.vitro.runtime.api.CaosProgram} or
 * {@link dev.vitro.runtime.api.GammaProgram}. A wrong program, setting or value, and a fault in a model, throw
 * {@link dev.vitro.frontend.source.VitroException}. Members tagged as hidden serve the command line and the viewer, and
 * may change.
 */
package dev.vitro.runtime.api;
