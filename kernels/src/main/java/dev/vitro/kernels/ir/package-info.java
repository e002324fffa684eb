/**
 * The kernel language: a small typed subset of OpenCL C, in which both compilers write their kernels.
 *
 * <p>A {@link dev.vitro.kernels.ir.CExpr} checks its operands' types as it is made. A {@link
 * dev.vitro.kernels.ir.Block} collects statements. A {@link dev.vitro.kernels.ir.TranslationUnit} takes functions,
 * checks that their variables are in scope, drops unused ones and prints the rest. A broken rule is a fault in the
 * compiler, and throws {@link java.lang.IllegalArgumentException}.
 */
package dev.vitro.kernels.ir;
