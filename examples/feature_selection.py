"""Recursive feature elimination with a certified linear SVM, on the Wisconsin breast cancer data.

The data ships with scikit-learn, and is due to W. H. Wolberg, W. N. Street and O. L. Mangasarian.
"""

from sklearn.datasets import load_breast_cancer
from sklearn.feature_selection import RFE
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from symsvm.estimators import SVC

data = load_breast_cancer()
X_train, X_test, y_train, y_test = train_test_split(data.data, data.target, random_state=0)

# Each round fits the machine, and drops the features with the smallest weights.
selector = RFE(SVC(kernel="linear"), n_features_to_select=5)
pipeline = make_pipeline(StandardScaler(), selector).fit(X_train, y_train)
accuracy = pipeline.score(X_test, y_test)

print("Kept:", ", ".join(data.feature_names[selector.support_]))
print(f"Test accuracy: {accuracy:.3f}")
print(f"Last fit: {selector.estimator_.status_}, gap {selector.estimator_.certificate_.gap:.1e}")
