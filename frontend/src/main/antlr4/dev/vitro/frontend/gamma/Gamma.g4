// The grammar accepts more than the language, such as nested terms and commas between terms, so that the checker can
// explain them. ContextualLexer gives tokens the types that no lexer rule makes.
grammar Gamma;

tokens { SIGN, CALL, FOR, IN, SOUGHT }

program   : item* EOF;

item      : PARAM TEXT? PARAMETER '=' expr                     # parameter
          | INIT terms (FOR loop (',' loop)*)?                 # init
          | PACKET name (',' name)* '{' item* '}'              # packet
          | STAGE '{' item* '}'                                # stage
          | REPEAT expr '{' item* '}'                          # repeat
          | (SET | LEAST | GREATEST) name (',' name)*          # declaration
          | (ONCE? RULE template=term | (RULE template=term)? ONCE)? reaction  # plainRule
          | DIRECTIVE ~(WHEN | PARAM | INIT | PACKET | RULE | STAGE | REPEAT | SET | LEAST | GREATEST | ONCE)*  # unknownDirective
          ;

reaction  : WHEN filter (commas+=','? filter)* (IF expr)? (THEN terms?)?;
filter    : kept='!'? term;
terms     : term (commas+=','? term)*;
loop      : (VARIABLE | name) IN expr '..' expr;
term      : expr ('..' expr)? (bracket='[' (term (',' term)*)? ']')?;
name      : NAME | TEXT;

expr      : '(' expr ')'                                                  # group
          | CALL '(' (expr (',' expr)*)? ')'                              # call
          | expr SOUGHT (expr (',' expr)*)? ']'                           # presence
          | (INTEGER | REAL | NAME | TEXT | VARIABLE | PARAMETER)         # atom
          | op=(MINUS | SIGN) expr                                        # prefix
          | expr op=('*' | '/' | '%' | 'mod' | 'div') expr                # infix
          | expr op=('+' | MINUS) expr                                    # infix
          | expr op=('<<' | '>>') expr                                    # infix
          | expr op='&' expr                                              # infix
          | expr op='^' expr                                              # infix
          | expr op='|' expr                                              # infix
          | expr op=('<' | '<=' | '>' | '>=' | '=' | '==' | '!=' | '<>') expr  # infix
          | op='not' expr                                                 # prefix
          | expr op=('and' | '&&') expr                                   # infix
          | expr op=('or' | '||') expr                                    # infix
          ;

WHEN      : 'when';
IF        : 'if';
THEN      : 'then';
PARAM     : '@param';
INIT      : '@init';
PACKET    : '@packet';
RULE      : '@rule';
STAGE     : '@stage';
REPEAT    : '@repeat';
SET       : '@set';
LEAST     : '@least';
GREATEST  : '@greatest';
ONCE      : '@once';
MINUS     : '-';
OPEN      : '(';

DIRECTIVE : '@' [\p{L}]+;
PARAMETER : '$' [\p{L}_] Tail*;
VARIABLE  : [\p{Lu}_] Tail*;
NAME      : [\p{Ll}\p{Lt}\p{Lm}\p{Lo}] Tail*;
TEXT      : '"' (~["\\\r\n] | '\\' ["\\n])* '"';
// Letters stuck to a number stay with it, or `2x` would be two terms.
INTEGER   : [0-9]+;
REAL      : [0-9]+ ('.' [0-9]+)? ([eE] [+-]? [0-9]+)? [\p{L}_]*;

fragment Tail : [\p{L}\p{M}\p{Nd}_'?] | '!' {_input.LA(1) != '='}?;

SPACE     : [ \t\r\n\f]+ -> skip;
COMMENT   : ('//' ~[\r\n]* | '/*' .*? '*/') -> skip;
