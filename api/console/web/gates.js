// What each gate means: how a request for it reads, and how the settings describe it.

/** @type {Record<string, { asks: string, title: string, covers: string }>} */
export const GATES = {
  allow_local: { asks: 'wants to reach a local address', title: 'Local addresses', covers: 'Reaching this machine or your private network' },
  saved_login: { asks: 'wants to use the login saved in a space', title: 'Saved logins', covers: 'Using a space that holds a login' },
  cookies: { asks: 'wants to move cookies through a file', title: 'Cookies', covers: 'Exporting or importing cookies' },
  upload: { asks: 'wants to upload one of your files', title: 'Uploads', covers: 'Uploading a file from outside the Inbox' },
  outbox: { asks: 'wants to put a file in your Outbox', title: 'Outbox', covers: 'Handing you a file' },
  har: { asks: 'wants to save its requests as a HAR file', title: 'HAR files', covers: 'Saving a tab’s requests to a file' },
  script: { asks: 'wants to run a script in a logged-in page', title: 'Scripts', covers: 'Running a script where you have logged in' },
  frames: { asks: 'wants a picture that shows another site’s frame', title: 'Foreign frames', covers: 'Picturing another site’s frame where you have logged in' },
  resubmit: { asks: 'wants to send a form again', title: 'Resending forms', covers: 'Going back to, or reloading, a posted form' },
};
