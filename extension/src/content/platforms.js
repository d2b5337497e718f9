// Where each forum keeps its posts. A new forum is one row here and one fixture in the tests.

/**
 * @typedef {object} Platform
 * @property {string} post The wrapper of one post.
 * @property {string} body Its text, inside the wrapper.
 * @property {string} [title] Topic titles, anywhere on the page.
 * @property {string} [author] A selector inside the wrapper, or `@name` for an attribute of the wrapper.
 * @property {string | ((post: Element) => string)} [link] The same for the permalink, or a function.
 * @property {string} [quote] Someone else's words, besides `blockquote` and `q`.
 * @property {string} [skip] Parts that the author did not write there: signatures, quote headers, previews.
 * @property {boolean} [inForm] The forum wraps each published post in a form of its own.
 */

/** @param {string | null} text */
const number = (text) => text?.match(/\d+/)?.[0];
/** @param {Element} post */
const anchor = (post) => `#${post.id}`;

/** @type {Record<string, Platform>} */
export const PLATFORMS = {
  discourse: {
    post: ".topic-post article[data-post-id]",
    body: ".cooked",
    title: "#topic-title .fancy-title, .topic-list-item a.raw-topic-link",
    author: ".names a[data-user-card]",
    link: "a.post-date[href]",
    quote: "aside.quote, aside.onebox",
    skip: "aside.quote > .title, .lightbox-wrapper .meta, .embedded-posts",
  },
  discourseReview: {
    post: ":is(.review-item, .reviewable-item)[data-reviewable-id]",
    body: ".review-item__post-content, .post-body",
    title: "[data-reviewable-id] .title-text",
    author: ".review-item__meta-flagged-user .created-by, .reviewable-item .created-by",
    link: (post) => `/review/${post.getAttribute("data-reviewable-id")}`,
    quote: "aside.quote, aside.onebox",
    skip: "aside.quote > .title",
  },
  phpbb: {
    post: 'div.post[id^="p"]:not(#preview)',
    body: ".postbody .content",
    title: "h2.topic-title, a.topictitle",
    author: "p.author strong",
    link: anchor,
    skip: "blockquote cite, .codebox > p, .signature",
  },
  xenforo: {
    post: "article.message--post",
    body: ".message-body .bbWrapper",
    title: '[data-template^="thread_view"] h1.p-title-value, .structItem-title a[data-tp-primary]',
    author: "@data-author",
    link: (post) => `#${post.getAttribute("data-content")}`,
    quote: ".bbCodeBlock--unfurl",
    skip: ".bbCodeBlock-title, .bbCodeBlock-expandLink, .message-signature",
  },
  flarum: {
    post: ".PostStream-item[data-id]",
    body: ".CommentPost .Post-body",
    title: ".DiscussionHero-title, .DiscussionListItem-title",
    author: ".PostUser-name .username",
    link: (post) => location.pathname.replace(/(\/d\/[^/]+).*/, `$1/${post.getAttribute("data-number")}`),
    skip: ".Post-preview",
  },
  nodebb: {
    post: '[component="post"]',
    body: '[component="post/content"]',
    title: '[component="topic/title"], [component="topic/header"] > a',
    author: "a[data-username]:not(:has(.avatar))",
    link: "a.post-index",
  },
  mybb: {
    post: 'div.post[id^="post_"]:not(#post_, #post_0)',
    body: ".post_body",
    title: 'span:is(.subject_new, .subject_old)[id^="tid_"]',
    author: ".author_information .largetext",
    link: 'a[href*="#pid"]',
    skip: "blockquote > cite, .codeblock > .title",
  },
  vbulletin5: {
    post: "li.b-post",
    body: ".js-post__content-text",
    title: ".b-post__title",
    author: ".author a",
    link: "a.b-post__count",
    quote: ".bbcode_quote",
    skip: ".bbcode_postedby, .bbcode_description",
  },
  vbulletin4: {
    post: "li.postbitlegacy, li.postbit",
    body: "blockquote.postcontent",
    title: "#pagetitle .threadtitle, .threadbit a.title",
    author: ".username",
    link: ".postcounter",
    quote: ".bbcode_quote",
    skip: ".bbcode_postedby, .bbcode_description",
  },
  vbulletin3: {
    post: 'table[id^="post"]:has(td[id^="td_post_"])',
    body: 'div[id^="post_message_"]',
    title: 'a[id^="thread_title_"]',
    author: "a.bigusername",
    link: anchor,
    quote: "td.alt2",
    skip: 'div[id^="post_message_"] .smallfont',
  },
  invision: {
    post: "article.ipsComment",
    body: '[data-role="commentContent"]',
    title: "h1.ipsType_pageTitle .ipsType_break",
    author: ".cAuthorPane_author a",
    link: anchor,
    skip: '.ipsQuote_citation, [data-role="memberSignature"]',
  },
  lemmy: {
    post: "article.comment-node, .post-listing",
    body: ":is(.comment-content, #postContent, .postContent) .md-div",
    title: ".post-listing .post-title h1",
    author: ".person-listing",
    link: (post) => (post.id ? `/comment/${number(post.id)}` : location.href),
  },
  oldReddit: {
    post: ".thing.comment, .thing.link",
    body: ".entry .usertext-body .md",
    title: ".thing.link a.title",
    author: "@data-author",
    link: "@data-permalink",
    inForm: true,
  },
  newReddit: {
    post: "shreddit-comment, shreddit-post",
    body: '[slot="comment"], [slot="text-body"]',
    title: 'shreddit-post [slot="title"]',
    author: "@author",
    link: "@permalink",
  },
  hackerNews: {
    post: "tr.comtr, .fatitem",
    body: ".commtext, .toptext",
    title: ".athing .titleline > a",
    author: ".hnuser",
    link: (post) => (post.id ? `item?id=${post.id}` : location.href),
    skip: ".reply",
  },
  stackExchange: {
    post: "[data-questionid], [data-answerid], [data-comment-id]",
    body: ".js-post-body, .comment-copy",
    title: "#question-header h1, .s-post-summary--content-title",
    author: ".post-signature:last-child .user-details a, [data-comment-id] .comment-user",
    link: ".js-share-link, .comment-link",
    skip: ".js-post-notice",
  },
  mastodon: {
    post: ".status[data-id], .detailed-status__wrapper",
    body: ".status__content__text",
    author: ".display-name__account",
    link: "a.status__relative-time, a.detailed-status__datetime",
  },
  github: {
    post: 'div[id^="discussioncomment-"], div[id^="discussion-"]',
    body: ".comment-body",
    title: ".gh-header-title .js-issue-title",
    author: 'a[data-hovercard-type="user"]',
    link: anchor,
    skip: ".js-preview-body",
  },
  flaskbb: {
    post: ".post-row",
    body: ".post-content",
    title: ".topic-panel .topic-head, .topic-name > a",
    author: ".author-name",
    link: ".post-meta a",
    skip: ".post-signature",
  },
  machina: {
    post: ".card.post:not(.post-preview)",
    body: ".post-content",
    title: "body:has(.card.post .post-content-wrapper) h1, a.topic-name-link",
    author: ".username",
    link: 'a[href*="?post="]',
  },
  isso: {
    post: ".isso-comment",
    body: ".isso-text",
    author: ".isso-author",
    link: ".isso-permalink",
    skip: ".isso-postbox",
  },
};
