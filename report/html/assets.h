/* The style sheets, built into the program by mk/embed.sh. */
#ifndef WHYOOM_REPORT_HTML_ASSETS_H
#define WHYOOM_REPORT_HTML_ASSETS_H

extern const unsigned char html_style[]; /* NUL-terminated */

#endif
