"""What the runtime says to people, in English and Chinese. What it says to models is English, beside its code."""
